import { expect, test } from 'vitest';
import { parse } from 'yaml';

import { MISE_VERSIONS } from '../../generators/blocks/mise/versions.ts';
import { adopt } from '../../test/support/adopt.ts';
import { expectExit } from '../../test/support/exit.ts';
import { project } from '../../test/support/project.ts';
import { miseTools } from '../support/mise.ts';
import { mustRun } from '../support/provision.ts';

const PROJECT = '[project]\nname = "demo"\nversion = "0.1.0"\nrequires-python = ">=3.13"\n';
const TEST = 'def test_one() -> None:\n    assert True\n';

test("the workflow's steps make the Python and Terraform parts of a fresh checkout green", async (t) => {
  const tools = { uv: '0.12.21', python: '3.13.15', terraform: '1.15.5', actionlint: '1.7.12' };
  const repo = project({
    '.gitignore': '.terraform\n',
    'locked/pyproject.toml': `${PROJECT}\n[dependency-groups]\ntests = ["pytest==9.2.0"]\n`,
    'locked/test_one.py': TEST,
    'plain/pyproject.toml': PROJECT,
    'plain/requirements-dev.txt': 'pytest==9.2.0\n',
    'plain/test_one.py': TEST,
    'infra/my env/main.tf': 'module "inner" {\n  source = "./inner"\n}\n',
    'infra/my env/inner/main.tf': '',
  });
  const { onPath } = await miseTools(t, tools);
  repo.env = { ...onPath, CHECKPOINT_DISABLE: '1', UV_PYTHON_DOWNLOADS: 'never' };
  await mustRun(repo, ['uv', 'lock'], { cwd: 'locked' });
  await adopt(repo.commit(), '--ci');
  await mustRun(repo, ['actionlint']);
  expect(expectExit(await repo.cli(['--strict']), 1)).toMatch(/^(?=.*uv sync)(?=.*init -backend=false)/s);

  const { steps } = parse(repo.read('.github/workflows/check.yml')).jobs.check;
  for (const { run, 'working-directory': cwd } of steps.slice(0, -2).filter((step) => step.run))
    await mustRun(repo, ['sh', '-ec', run], { cwd });
  expectExit(await repo.cli(['--strict']), 0);
  expect(['locked:test', 'plain:test'].map((name) => repo.check(name).exit_code)).toEqual([0, 0]);
});

test("the repository's own typos does not read the baseline, whose hashes it takes for words", async (t) => {
  const links = Array.from(
    { length: 500 },
    (_, index) => `[${index * 7} ${index * 11} ${index * 13}](gone-${index}.md)\n`,
  );
  const repo = project({ 'typos.toml': '', 'run.txt': '', 'docs/a.md': links.join('') }).commit();
  repo.env = (await miseTools(t, { typos: MISE_VERSIONS.typos })).onPath;
  await adopt(repo, '--baseline');
  expect(await repo.run(['typos'])).toMatchObject({ exitCode: 0, stdout: '' });
  expect((await repo.remove('.ignore').run(['typos'])).stdout).toContain('checkride.baseline.json');
});
