import { expect, test } from 'vitest';

import { adopt } from '../../support/adopt.ts';
import { age } from '../../support/aged-project.ts';
import { expectExit } from '../../support/exit.ts';
import { type Files, type Project, project } from '../../support/project.ts';

/** The dictionaries that any repository has. The rest only make the test slow. */
const CSPELL = {
  loadDefaultConfiguration: false,
  import: ['en_us', 'software-terms', 'companies'].map((name) => `@cspell/dict-${name}/cspell-ext.json`),
  useGitignore: true,
  ignorePaths: ['.git', 'cspell.json', '.oxlintrc.json'],
  words: ['oxlint'],
};

const DICTIONARIES = ['@cspell/dict-en_us', '@cspell/dict-software-terms', '@cspell/dict-companies'];

const spelled = (files: Files) =>
  project({ '.gitignore': 'node_modules\n', 'cspell.json': CSPELL, ...files })
    .link(['cspell', 'oxlint', ...DICTIONARIES])
    .commit();

async function misspellings(repo: Project) {
  const { stdout, stderr } = await repo.run(['node_modules/.bin/cspell', '--no-progress', '--dot', '.']);
  expect(stderr).toMatch(/Files checked: \d\d/);
  return stdout;
}

test("the repository's own cspell passes all that init and upgrade write, and still reads its files", async () => {
  const repo = spelled({
    'package.json': { name: 'legacy', '//': 'Ours', scripts: { lint: 'oxlint' }, description: 'qwzrtyx' },
    '.oxlintrc.json': { rules: { eqeqeq: 'error' } },
    '.claude/settings.json': { hooks: {} },
    'a.js': 'export const same = (a, b) => a == b;\n',
  });
  await adopt(repo, '--baseline', '--ci', '--harness', 'codex,cursor,gemini,copilot');
  expect(repo.read('checkride.baseline.json')).toContain('eqeqeq');
  // The gate comes last, and Claude Code gets it though --harness names only the others.
  expect(repo.json('.claude/settings.json').hooks.Stop).toHaveLength(1);
  expectExit(await repo.cli(['guard', '--base', 'HEAD']), 0);
  expect(await adopt(repo)).toContain('Nothing to change');
  expect((await repo.cli(['agent-setup'])).stderr).not.toContain('update');
  expectExit(await age(repo).commit().cli(['upgrade']), 0);

  expect(await misspellings(repo)).toMatch(/^package\.json\S+ - Unknown word \(qwzrtyx\)\n$/);
  expect([repo.json('cspell.json'), repo.json('package.json')['//']]).toEqual([CSPELL, 'Ours']);
  await repo.cli(['hooks', 'remove']);
  expect(repo.json('.claude/settings.json')).toEqual({ hooks: {} });
});

test('so it does where checkride comes through the launcher', async () => {
  const repo = spelled({
    'go.mod': 'module old\n',
    'infra/main.tf': '',
    'infra/.tflint.hcl': '',
    'tool/setup.py': '',
    'tool/ruff.toml': '',
    'mise.toml': '[tools]\r\ngo = "1.26"\r\n',
  });
  await adopt(repo, '--ci');
  expect(await misspellings(repo)).toBe('');
  expectExit(await repo.cli(['guard', '--base', 'HEAD']), 0);
});

test('a repository that checks no spelling gets no directive in its own files', async () => {
  const repo = project({ 'package.json': { name: 'legacy' }, 'a.js': '' });
  await adopt(repo);
  const texts = ['package.json', 'checkride.config.json', '.claude/settings.json'].map((file) => repo.read(file));
  expect(texts.join('')).not.toContain('cspell');
  expect(repo.has('.ignore')).toBe(false);
});
