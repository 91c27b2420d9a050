import { describe, expect, it } from 'vitest';

import { PACKAGE_MANAGERS, type PackageManager } from '../../src/model/slots.ts';
import { executed } from '../../test/support/checks.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { Project, tempDir } from '../../test/support/project.ts';
import { generatedProject } from '../support/generated.ts';
import { mustRun } from '../support/provision.ts';

const CHECKS = ['types', 'format', 'lint', 'struct', 'dead', 'test', 'docs', 'links', 'spell', 'typecheck-tests'];

/** Each shape gets awkward answers of another kind. */
const SHAPES = {
  flat: { directory: `Zoë's "qwzx" café`, flags: ['--author', `Siobhán "Xqzy" O'Bríain <xq@example.com>`] },
  monorepo: {
    directory: 'my repo (2)',
    flags: ['--name', 'vrblx_2.js', '--scope', '@zzyq.io', '--license', 'Apache-2.0'],
  },
  hybrid: { directory: '数据', flags: ['--author', '山田 McKzzq-Øyvind', '--license', 'UNLICENSED'] },
};

const FROZEN_INSTALL: Record<PackageManager, string[]> = {
  pnpm: ['pnpm', 'install', '--frozen-lockfile'],
  npm: ['npm', 'ci'],
  yarn: ['yarn', 'install', '--immutable'],
  bun: ['bun', 'install', '--frozen-lockfile'],
};

/** The shape that each manager gets. The long run has all twelve pairs. */
const USUAL_SHAPE = { pnpm: 'hybrid', npm: 'monorepo', yarn: 'flat', bun: 'monorepo' };

async function expectGreen(project: Project, pm: PackageManager) {
  const { exitCode, stderr } = await project.run([pm, 'run', 'check', ...(pm === 'npm' ? ['--'] : []), '--strict']);
  expect(exitCode, stderr).toBe(0);
  for (const name of CHECKS) {
    expect(project.check(name), name).toMatchObject({ ok: true, exit_code: 0 });
    expect(project.check(name).cached, name).toBeUndefined();
  }
  expect(project.git('status', '--porcelain')).toBe('');
}

async function expectBuildWorks(project: Project, pm: PackageManager, shape: string) {
  await mustRun(project, [pm, 'run', 'build']);
  const importing = `import(${JSON.stringify(project.json('package.json').name)})`;
  const useLibrary = [process.execPath, '-e', `${importing}.then((it) => console.log(it.formatDuration(8100)))`];
  const { stdout } = await mustRun(project, shape === 'flat' ? useLibrary : [pm, 'run', 'start', '1h30m', '45m']);
  expect(stdout).toContain('2h15m\n');
  expect(project.git('status', '--porcelain')).toBe('');
}

describe.each(PACKAGE_MANAGERS)('under %s', (pm) => {
  const shapes = Object.entries(SHAPES).filter(([shape]) => IS_LONG_RUN || shape === USUAL_SHAPE[pm]);
  it.each(shapes)('a new %s project is green, builds and runs', async (shape, answers) => {
    const project = await generatedProject(shape, { pm, ...answers });
    expect(project.git('ls-files')).not.toMatch(/node_modules|\.yarn\//);
    await expectGreen(project, pm);
    const { stderr: reasons } = await mustRun(project, ['node_modules/.bin/checkride', '--list']);
    await mustRun(project, ['node_modules/.bin/checkride']);
    expect(executed(project), `after the script, the bare command is all hits:\n${reasons}`).toEqual([]);
    await expectBuildWorks(project, pm, shape);
    project.remove('node_modules');

    const clone = new Project(tempDir('clone'));
    clone.env = { ...project.env, CI: 'true' };
    clone.git('clone', '--quiet', '--config', 'core.autocrlf=input', project.dir, '.');
    await mustRun(clone, FROZEN_INSTALL[pm]);
    await expectGreen(clone, pm);
    clone.remove('node_modules');
  });
});
