import fs from 'node:fs';

import { describe, expect, test } from 'vitest';

import { tempDir } from '../support/project.ts';
import { branched, CONFIG, Repo, repo } from '../support/prosecheck.ts';

const FILES = {
  'RULES.md': '# Root\n\nText\n\n# Hint\n---\nmodes: reminderTimed\n---\n',
  'src/api/RULES.md': '# Api\n\nText\n\n# Typed\n---\ninclusions: ["*.{ts,tsx}", "!gen/"]\n---\n',
  'src/api/a.ts': 'a\n',
  'src/api-client/b.ts': 'b\n',
  '.gitignore': '*.log\n',
};

describe('what triggers a rule', () => {
  test.for([
    ['a file beside the scope', { 'src/api-client/b.ts': 'x' }, ['root']],
    ['a new file in it', { 'src/api/deep/é "x".tsx': 'x' }, ['api', 'root', 'typed']],
    ['a file that inclusions leave out', { 'src/api/x.md': 'x', 'src/api/gen/x.ts': 'x' }, ['api', 'root']],
    ['ignored files', { 'x.log': 'x', '.prosecheck/notes': 'x' }, []],
    ['globalIgnore', { [CONFIG]: { globalIgnore: ['*.snap'] }, 'src/api/x.snap': 'x' }, []],
    [
      'an ignore file',
      { [CONFIG]: { additionalIgnore: ['src/.skip'] }, 'src/.skip': '.skip\r\n/api/\r\n', 'src/api/a.ts': 'x' },
      [],
    ],
    ['one reworded rule', { 'src/api/RULES.md': FILES['src/api/RULES.md'].replace('Text', 'More') }, ['api']],
    ['rules that only moved', { 'RULES.md': `Intro\r\n\r\n${FILES['RULES.md'].replaceAll('\n', '\r\n')}` }, []],
    [
      'a reminder that becomes a check',
      { 'RULES.md': FILES['RULES.md'].replace('reminderTimed', 'independent') },
      ['hint'],
    ],
  ] as const)('%s', async ([, edit, expected]) => {
    expect(await branched(FILES).write(edit).judged()).toEqual(expected);
  });

  test('a file moved out of a scope triggers it, from any directory', async () => {
    const made = branched(FILES);
    made.git('mv', 'src/api/a.ts', 'a.ts');
    expect(await made.commit().judged([], { cwd: 'src' })).toEqual(['api', 'root', 'typed']);
  });

  test('with none triggered it says so, passes and needs no client', async () => {
    const made = branched(FILES);
    made.bin.remove('claude');
    const { exitCode, stderr, report } = await made.lint();
    expect([exitCode, report]).toEqual([
      0,
      { overallStatus: 'pass', results: [], dropped: [], cached: [], errors: [] },
    ]);
    expect(stderr).toMatch(/^No rule was triggered: .* since main/);
  });

  test('inclusions that match nothing are pointed out', async () => {
    const { stderr } = await branched({ 'RULES.md': '# A\n---\ninclusions: scr/\n---\n', 'src/a': '' }).lint();
    expect(stderr).toContain('RULES.md:1: the rule\'s "inclusions" match no file');
  });

  test('--rules takes ids and names, and refuses others', async () => {
    const made = branched({}).write({ 'RULES.md': '# One, and more\n# Two\n# Three\n' });
    expect(await made.judged(['--rules', 'one, and more,rules-md--two'])).toEqual(['one-and-more', 'two']);
    expect(await made.lint(['--rules', 'thre'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('Did you mean "Three"?'),
    });
  });
});

describe('the base', () => {
  test('is the merge base, so later work on main triggers nothing', async () => {
    const made = branched(FILES);
    made.git('checkout', '--quiet', 'main');
    made.write({ 'src/api/a.ts': 'later' }).commit().git('checkout', '--quiet', 'work');
    expect(await made.judged()).toEqual([]);
  });

  test('on main itself, commits that are not pushed count', async () => {
    const made = repo(FILES).commit();
    made.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
    expect(await made.write({ x: '' }).commit().judged()).toEqual(['root']);
  });

  test('is master where there is no main, and everything before the first commit', async () => {
    const made = repo(FILES);
    made.git('init', '--quiet', '--initial-branch=master');
    expect(await made.judged()).toEqual(['api', 'root', 'typed']);
    expect(await made.commit().judged()).toEqual([]);
  });

  test('on a push to main is the commit before the push', async () => {
    const made = repo(FILES).commit();
    const before = made.git('rev-parse', 'HEAD').trim();
    made.write({ 'src/api/x.md': '' }).commit().write({ y: '' }).commit();
    const github = (sha: string) => {
      made.bin.write({ 'event.json': { before: sha } });
      return {
        env: {
          GITHUB_EVENT_NAME: 'push',
          GITHUB_REF: 'refs/heads/main',
          GITHUB_EVENT_PATH: made.bin.path('event.json'),
        },
      };
    };
    const gitlab = { env: { CI_PIPELINE_SOURCE: 'push', CI_COMMIT_BRANCH: 'main', CI_COMMIT_BEFORE_SHA: before } };
    expect(await made.judged([], github(before))).toEqual(['api', 'root']);
    expect(await made.judged(['--last-run-read', '0'], gitlab)).toEqual(['api', 'root']);
    expect(await made.judged([], github('0'.repeat(40)))).toEqual(['api', 'root', 'typed']);
    expect((await made.lint([], github('1'.repeat(40)))).exitCode).toBe(2);
    expect((await made.lint([], { env: { CIRCLE_BRANCH: 'main' } })).stderr).toContain('Name it with --ref');
  });

  test('that cannot be found is exit 2', async () => {
    const made = branched(FILES).write({ x: '' }).commit();
    const shallow = new Repo(tempDir());
    shallow.git('clone', '--quiet', '--depth=1', `file://${made.dir}`, '.');
    const results = [
      await made.lint(['--ref', 'nowhere']),
      await made.write({ [CONFIG]: { baseBranch: 'trunk' } }).lint(),
      await shallow.write({ [CONFIG]: { baseBranch: 'main' } }).lint(),
      await repo(FILES).lint(),
    ];
    expect(results.map(({ exitCode, stderr }) => `${exitCode} ${stderr}`)).toEqual([
      expect.stringMatching(/^2 .*"nowhere"/),
      expect.stringMatching(/^2 .*"trunk".*config set baseBranch/),
      expect.stringMatching(/^2 .*shallow/),
      expect.stringMatching(/^2 .*not in a git repository/),
    ]);
  });
});

describe('the prompt', () => {
  test("holds the diff of the rule's scope, new files included, and follows no link", async () => {
    const made = branched(FILES).write({
      'src/api/a.ts': 'edited\n',
      'src/api/new.ts': 'fresh\n',
      'src/api/x.bin': '\0',
      elsewhere: 'far\n',
    });
    made.bin.write({ outside: 'private' });
    fs.symlinkSync(made.bin.path('outside'), made.path('src/api/link'));
    await made.lint(['--rules', 'api']);
    const [{ prompt }] = made.takeCalls();
    expect(prompt).toContain('-a\n+edited');
    expect(prompt).toContain('+++ b/src/api/new.ts\n@@ -0,0 +1,1 @@\n+fresh');
    expect(prompt).toContain('added "elsewhere"');
    expect(prompt).not.toMatch(/\+far|\+private|\0|is new or reworded/);
  });

  test('a long diff is attached whole, and one past the limit is refused before any call', async () => {
    const made = branched(FILES).write({ big: `${'line\n'.repeat(50_000)}the end\n` });
    await made.lint();
    expect(made.takeCalls()[0].attached['changes.diff']).toContain('+the end');
    made.write(Object.fromEntries(Array.from({ length: 18 }, (_, index) => [`big${index}`, 'x'.repeat(1_000_000)])));
    expect((await made.lint()).stderr).toContain('larger than the limit of 16 MB');
    expect(made.takeCalls()).toEqual([]);
  });

  test('a project below the git root sees only its own files', async () => {
    const made = branched({
      [`app/${CONFIG}`]: {},
      'app/RULES.md': '# Inner\n',
      'app/a': '1\n',
      'RULES.md': '# Outer\n',
    });
    expect(await made.write({ other: '' }).judged([], { cwd: 'app' })).toEqual([]);
    made
      .write({ 'app/a': '2\n' })
      .script({ answers: { inner: { status: 'fail', comments: [{ message: 'No', file: 'a' }] } } });
    const { stdout } = await made.prosecheck(['lint', '--format', 'sarif'], { cwd: 'app' });
    expect(made.takeCalls()[0].prompt).toContain('+++ b/a\n');
    expect(stdout).toContain('"uri": "app/a"');
  });
});
