import { expect, test } from 'vitest';

import { VERSION } from '../../src/model/build.ts';
import { replaceIn } from '../../test/support/aged-project.ts';
import { expectExit } from '../../test/support/exit.ts';
import type { Project } from '../../test/support/project.ts';
import { maskedIn, OLD_FINDINGS, RELEASED_CHECKS, releasedProject } from '../../test/support/released.ts';
import { languageTools, MISE_CHECK } from '../support/languages.ts';
import { managerEnv } from '../support/managers.ts';
import { mustRun, packedProduct } from '../support/provision.ts';

const PNPM_CHECK = ['node_modules/.bin/checkride'];

/** Upgrades with the packed product, and takes the steps that it prints before the check. */
async function upgradeAndInstall(repo: Project) {
  const { stdout } = await mustRun(repo, [(await packedProduct()).checkride, 'upgrade', '--json']);
  const steps: string[] = JSON.parse(stdout).next_steps;
  // The tools that mise would download are in place already.
  for (const step of steps.slice(0, -1).filter((line) => line !== 'mise install')) await mustRun(repo, step.split(' '));
  repo.commit('Upgrade');
}

test.for([
  { name: 'typescript', slot: 'lint', file: 'src/duration/parse.ts', fault: 'debugger;\n' },
  { name: 'adopted', slot: 'lint', file: 'src/stock.js', fault: 'export const isPaid = (due) => due == 0;\n' },
  { name: 'go', slot: 'app:struct', file: 'slug/slug.go', fault: '\nfunc init() {}\n' },
  { name: 'rust', slot: 'app:types', file: 'src/lib.rs', fault: 'const _: i32 = "text";\n' },
] as const)('the $name project of 0.1.0 is green once upgraded, and red on a fault', async (subject, context) => {
  const { name, slot, file, fault } = subject;
  const usesMise = name === 'go' || name === 'rust';
  const check = usesMise ? MISE_CHECK : PNPM_CHECK;
  const repo = releasedProject(name);
  repo.env = usesMise ? (await languageTools(context, name)).env : await managerEnv('pnpm');
  if (usesMise) await mustRun(repo, ['mise', 'trust']);
  await upgradeAndInstall(repo);

  expect((await mustRun(repo, [...check, '--version'])).stdout).toBe(`${VERSION}\n`);
  expectExit(await repo.run([...check, '--strict']), 0);
  for (const each of RELEASED_CHECKS[name])
    expect(repo.check(each), each).toMatchObject({ ok: true, exit_code: expect.any(Number) });
  expect(maskedIn(repo)).toEqual(name === 'adopted' ? OLD_FINDINGS : {});
  expect(repo.git('status', '--porcelain')).toBe('');

  const line = repo.read(file).split('\n').length + Number(fault.startsWith('\n'));
  replaceIn(repo, file, /$/, fault);
  expect(expectExit(await repo.run([...check, '--only', slot]), 1)).toContain(`${file}:${line}:`);
});
