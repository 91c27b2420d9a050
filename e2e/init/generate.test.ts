import path from 'node:path';

import { expect, it, type TestContext } from 'vitest';

import { blockIn, commandsOf, runBlock } from '../../test/support/docs.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { Project, REPO_ROOT } from '../../test/support/project.ts';
import { generatedProject } from '../support/generated.ts';
import { generatedMiseProject, languageTools, MISE_CHECK } from '../support/languages.ts';
import { mustRun, packedProduct } from '../support/provision.ts';

/** One name is in no dictionary, one is a known misspelling, and one is a word that linters dislike. */
const NAMES = ['qwzx-2store', ['t', 'eh'].join(''), 'util'];

/** Runs each generator that the project lists, and the steps it prints. The long run checks after every one. */
async function expectGreenAfterAll(project: Project, checkride: string[], kinds: string[]) {
  const generate = async (...args: string[]) =>
    JSON.parse((await mustRun(project, [...checkride, 'generate', ...args, '--json'])).stdout);
  const expectGreen = async () => {
    const { exitCode, stderr } = await project.run([...checkride, '--strict']);
    expect(exitCode, stderr).toBe(0);
  };
  expect((await generate()).generators.map(({ kind }: { kind: string }) => kind)).toEqual(kinds);
  for (const [index, kind] of kinds.entries()) {
    const steps: string[] = (await generate(kind, NAMES[index % NAMES.length])).next_steps;
    for (const step of steps.slice(0, -1)) await mustRun(project, ['sh', '-c', step]);
    if (IS_LONG_RUN) await expectGreen();
  }
  await generate(kinds[0], 'a-second_one');
  if (kinds.includes('lib')) await runBlock(project, blockIn('docs/generate.md', 'generate lib'));
  project.commit();
  await expectGreen();
  expect(project.git('status', '--porcelain')).toBe('');
}

it.each([
  ['flat', ['module', 'rule']],
  ['monorepo', ['module', 'lib', 'app', 'rule']],
  ['hybrid', ['module', 'package', 'rule']],
])('a %s project is green and builds after each generator', async (shape, kinds) => {
  const project = await generatedProject(shape);
  await expectGreenAfterAll(project, ['node_modules/.bin/checkride'], kinds);
  await mustRun(project, ['pnpm', 'build']);
  expect((await mustRun(project, ['pnpm', 'test:rules'])).stdout).toContain(`${shape === 'flat' ? 7 : 8} passed`);
  if (shape !== 'monorepo') return;

  expect((await mustRun(project, [process.execPath, 'apps/util/dist/main.js'])).stdout).toBe('app\n');
  project.write({ 'libs/duration/src/fault.ts': "import '@demo/util';\n" });
  expect((await project.cli(['--only', 'struct'])).stderr).toContain('libs-never-import-apps');
});

async function goProjectOfManual(context: TestContext) {
  const parent = new Project();
  parent.env = (await languageTools(context, 'go')).env;
  await runBlock(parent, blockIn('docs/languages.md', 'init demo'), commandsOf((await packedProduct()).packageDir));
  return Object.assign(new Project(parent.path('demo')), { env: parent.env }).commit();
}

it.for([
  ['go', 'module', ['package', 'module', 'rule']],
  ['go', 'workspace', ['package', 'module', 'rule']],
  ['rust', 'crate', ['module', 'crate', 'rule']],
  ['rust', 'workspace', ['module', 'crate', 'rule']],
] as const)('a %s %s is green after each generator', async ([lang, shape, kinds], context) => {
  const project = await (shape === 'module' ? goProjectOfManual(context) : generatedMiseProject(context, lang, shape));
  await expectGreenAfterAll(project, MISE_CHECK, [...kinds]);
  const { stdout } = await mustRun(project, ['mise', 'exec', '--', 'ast-grep', 'test', '--skip-snapshot-tests']);
  expect(stdout).toMatch(/PASS\S* util/);

  // The new member is really checked.
  const file = project.git('ls-files', lang === 'go' ? `*/${NAMES[1]}.go` : `crates/${NAMES[1]}/src/lib.rs`).trim();
  project.write({
    [file]: project.read(file).replace(`    "${NAMES[1]}"\n`, '    1\n').replace(`return "${NAMES[1]}"`, 'return 1'),
  });
  const { exitCode, stderr } = await project.run([...MISE_CHECK, '--only', 'types']);
  expect(exitCode).toBe(1);
  expect(stderr).toContain(file);
});

it('the plop command loads the pack, and writes what generate would', async () => {
  const project = await generatedProject('monorepo');
  project.write({ 'plopfile.js': blockIn('docs/generate.md', 'plop.load') });
  const plop = (...args: string[]) =>
    project.run([process.execPath, path.join(REPO_ROOT, 'node_modules/plop/bin/plop.js'), ...args]);

  const planned = await project.cli(['generate', 'module', 'billing', '--in', 'libs/duration', '--dry-run', '--json']);
  expect(await plop('module', 'billing', 'libs/duration')).toMatchObject({ exitCode: 0 });
  const { files } = JSON.parse(planned.stdout);
  expect(files).toHaveLength(4);
  for (const file of files) expect(project.read(file.path)).toBe(file.contents);

  const again = await plop('module', 'billing', 'libs/duration');
  expect(again.exitCode).toBe(1);
  expect(again.stdout + again.stderr).toContain('already exists');
});
