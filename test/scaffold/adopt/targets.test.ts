import { expect, test } from 'vitest';
import { parse } from 'yaml';

import { adopt, repoWith } from '../../support/adopt.ts';
import { age, initialized } from '../../support/aged-project.ts';
import { expectExit } from '../../support/exit.ts';
import { type Files, project } from '../../support/project.ts';
import { expectGreen, expectRed } from '../../support/verdict.ts';

const CONFIG = 'checkride.config.json';
const WEB = { 'web/package.json': '{\n\t"name": "web"\n}\n', 'web/a.js': 'export const one = 1;\n' };

test('--add sets a tool up in the target that is named, and upgrade keeps it current', async () => {
  const repo = project({ 'go.mod': 'module old\n', '.gitignore': 'node_modules\n', ...WEB });
  expect(await adopt(repo, '--add', 'lint,links', '--target', 'web')).toContain('(cd ./web && npm install)');
  await adopt(repo, '--add', 'struct,dead', '--lang', 'ts');
  await adopt(repo, '--add', 'dead');
  expect(await adopt(repo, '--add', 'lint', '--target', 'web')).toContain('Nothing to change');
  expect(repo.json(CONFIG).targets).toMatchObject({
    go: { checks: { dead: 'deadcode' } },
    web: { lang: 'ts', root: 'web', checks: { lint: 'oxlint', struct: 'ast-grep', dead: 'fallow' } },
  });
  expect(['package.json', '.oxlintrc.json', 'rules'].filter((file) => repo.has(file))).toEqual([]);
  expect(repo.read('web/.gitignore')).toBe('.fallow/\n');
  expect(repo.read('web/package.json')).toContain('\n\t\t"fallow"');

  await expectGreen(repo.link(['oxlint', '@ast-grep/cli']), 'web:lint');
  await expectRed(repo.write({ 'web/a.js': 'debugger;\n' }), 'web:lint', 'web/a.js:1:1');
  await expectRed(repo.write({ 'web/b.ts': 'export default 1;\n' }), 'web:struct', 'named-exports');

  const current = repo.read('web/package.json');
  age(repo, { 'web/package.json': (text) => text.replace(/"oxlint": "[^"]+"/, '"oxlint": "1.0.0"') });
  expect(expectExit(await repo.commit().cli(['upgrade']), 0)).toContain('cd ./web && npm install');
  expect(repo.read('web/package.json')).toBe(current);
});

test("a target's own tool and config stay, and a language's only target needs no flag", async () => {
  const repo = project({ ...WEB, 'web/.prettierrc': '{}', 'api/go.mod': 'module api\n' });
  await adopt(repo, '--add', 'format', '--target', 'web');
  expect([repo.has('web/.prettierrc.json'), repo.json(CONFIG).targets.web.checks.format]).toEqual([false, 'prettier']);
  expect(repo.json('web/package.json').devDependencies).toHaveProperty('prettier');
  await adopt(repo, '--add', 'lint', '--lang', 'go');
  expect([repo.has('api/.golangci.yml'), repo.read('mise.toml')]).toEqual([true, expect.stringContaining('golangci')]);
});

test('a project that init created keeps its own checks when another target gets one', async () => {
  const repo = await initialized(['--lang', 'go']);
  await repo.write(WEB).cli(['target', 'add', 'web', '--lang', 'ts', '--root', 'web']);
  const config = repo.json(CONFIG);
  await adopt(repo, '--add', 'lint', '--target', 'web');
  config.targets.web.checks = { lint: 'oxlint' };
  expect(repo.json(CONFIG)).toEqual(config);
});

test.each([
  [['--add', 'lint'], 'with --target: one of a, b'],
  [['--add', 'lint', '--target', 'c'], '--target takes a, b, not "c"'],
  [['--target', 'a'], '--target says where --add goes'],
])('%s is refused where there are two Go targets', async (flags, message) => {
  const repo = project({ 'a/go.mod': 'module a\n', 'b/go.mod': 'module b\n' });
  expect(expectExit(await repo.cli(['init', ...flags]), 2)).toContain(message);
  expect(repo.has(CONFIG)).toBe(false);
});

/** The workflow's steps between the checkout and the check, less the versions of the actions. */
async function setUpSteps(files: Files, manifest: object = {}) {
  const repo = repoWith({}, files, manifest);
  await adopt(repo);
  await adopt(repo, '--ci');
  const { steps } = parse(repo.read('.github/workflows/check.yml')).jobs.check;
  return steps
    .slice(2, -2)
    .map(({ uses, with: inputs, run, 'working-directory': directory = '.' }) =>
      uses ? `${uses.split('@')[0]} ${JSON.stringify(inputs ?? {})}` : `${directory}: ${run}`,
    );
}

test('the workflow installs every part, in its own directory', async () => {
  const files = {
    'api/go.mod': 'module api\n',
    'engine/Cargo.toml': '[package]\nname = "engine"\n',
    'infra/.opentofu-version': '1.11.5\n',
    'infra/.tflint.hcl': '',
    'infra/main.tf': '',
    'poet/pyproject.toml': '[tool.mypy]\n',
    'poet/poetry.lock': '',
  };
  expect(await setUpSteps(files, { packageManager: 'pnpm@10.1.0' })).toEqual([
    'pnpm/action-setup {"package_json_file":"package.json"}',
    'astral-sh/setup-uv {}',
    'opentofu/setup-opentofu {"tofu_version":"1.11.5","tofu_wrapper":false}',
    'terraform-linters/setup-tflint {}',
    '.: pnpm install',
    'api: go mod download',
    'engine: cargo fetch',
    'poet: uv venv',
    'poet: VIRTUAL_ENV="$PWD"/.venv uvx poetry install',
    'poet: uv pip install --python .venv mypy',
    'infra: tofu -chdir=. init -backend=false',
    'infra: tflint --init',
  ]);
});

test('a tool that mise pins comes from mise', async () => {
  expect(await setUpSteps({ 'mise.toml': '[tools]\nterraform = "1.15.5"\n', 'main.tf': '' })).toEqual([
    'jdx/mise-action {}',
    '.: npm install',
    '.: terraform -chdir=. init -backend=false',
  ]);
});
