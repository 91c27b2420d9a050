import { format } from 'prettier';
import { describe, expect, it } from 'vitest';

import { runBaselineDiff } from '../../src/index.ts';
import { expectExit } from '../support/exit.ts';
import { adopt, BASELINE, compare, filesIn, fixed, keysIn, linted, SOURCES } from '../support/legacy-repo.ts';
import { cleanEnv } from '../support/project.ts';

describe('the file', () => {
  it('is the same in every checkout, and a second recording changes nothing', async () => {
    const crlf = Object.entries(SOURCES).map(([file, text]) => [file, text.replaceAll('\n', '\r\n')]);
    const [first, second] = [await adopt(linted()), await adopt(linted(Object.fromEntries(crlf)))];
    expect(second.read(BASELINE)).toBe(first.read(BASELINE));
    expect(expectExit(await first.cli(['baseline']), 0)).toContain('Nothing to change');
    expect(first.read(BASELINE)).toMatch(
      /^ +"src\/c\.js:eslint\(eqeqeq\):Expected === .* #\w{8}": "\w{8} \w{24} \w{24}"$/m,
    );
    for (const printWidth of [40, 400]) {
      expect(await format(first.read(BASELINE), { parser: 'json', printWidth })).toBe(first.read(BASELINE));
    }
  });

  it('masks as people save it, and keeps its indentation and line ends', async () => {
    const repo = await adopt(linted());
    const saved = repo.read(BASELINE).replaceAll('  ', '\t').replace('{\n', '{ // old debt\n').replaceAll('\n', '\r\n');
    repo.write({ [BASELINE]: `\uFEFF${saved.trimEnd()}`, 'src/c.js': fixed('cherry') });
    expectExit(await repo.cli(), 0);
    expect(repo.read(BASELINE)).toMatch(/^\{\r\n\t"\$comment"/);
    expect(keysIn(repo)).toHaveLength(4);
  });

  it.each([
    ['', 'not valid JSON'],
    ['{ "schema_version": 2, "checks": {', 'not valid JSON'],
    ['[]', 'not in the form of a baseline'],
    ['{ "schema_version": 2, "checks": { "lint": { "src/a.js": 1 } } }', 'malformed entry under "lint"'],
    [
      '{ "schema_version": 1, "slots": { "lint": ["a:b:c"] }, "counts": { "lint": { "a:b:c": 1e12 } } }',
      'malformed entry',
    ],
  ])('masks nothing when it is %j', async (text, cause) => {
    const repo = linted({ ...SOURCES, [BASELINE]: text });
    expect(expectExit(await repo.cli(), 1)).toMatch(new RegExp(`warning: .*${cause}.*checkride recover`));
    expect(expectExit(await repo.cli(['baseline']), 2)).toContain('checkride recover');
    expect(repo.read(BASELINE)).toBe(text);
  });

  it('is refused when a newer build wrote it', async () => {
    const repo = linted({ ...SOURCES, [BASELINE]: { schema_version: 4 } });
    for (const args of [[], ['baseline'], ['recover']]) expect(expectExit(await repo.cli(args), 2)).toContain('newer');
  });

  it('masks by count in version 1, and takes the current form when it first shrinks', async () => {
    const [a, b, c] = ['a', 'b', 'c'].map((name) => `src/${name}.js:eslint(eqeqeq):Expected === and instead saw ==`);
    const old = { schema_version: 1, slots: { lint: [a, b, c] }, counts: { lint: { [a]: 2, [b]: 2 } } };
    const repo = linted({ ...SOURCES, [BASELINE]: old }).commit();
    expectExit(await repo.cli(), 0);
    expectExit(await repo.write({ 'src/c.js': compare('cherry') + compare('citron') }).cli(), 1);
    expect(repo.json(BASELINE)).toEqual(old);
    expectExit(await repo.write({ 'src/c.js': fixed('cherry') }).cli(), 0);
    expect(expectExit(await repo.cli(['baseline', 'diff']), 0)).toContain('0 entries added, 1 removed');
    expectExit(await repo.write({ 'src/a.js': compare('apple') + compare('avocado') }).cli(), 1);
  });
});

describe('baseline', () => {
  it('records just one rule, or one check', async () => {
    const repo = await adopt(linted(SOURCES, { links: 'links' }));
    repo.write({ 'src/d.js': `debugger;\n${compare('date')}`, 'README.md': '[gone](gone.md)\n' });
    expect(expectExit(await repo.cli(['baseline', '--rule', 'no-debuger']), 2)).toContain(
      'Did you mean "no-debugger"?',
    );
    expect(expectExit(await repo.cli(['baseline', '--rule', 'no-debugger']), 0)).toContain('1 entry added, 0 removed');
    expectExit(await repo.cli(['baseline', '--only', 'links']), 0);
    expect(filesIn(repo, 'links')).toEqual(['README.md']);
    expect(expectExit(await repo.cli(), 1).match(/\S+:\d+:\d+ \S+/g)).toEqual(['src/d.js:3:29 eslint(eqeqeq)']);
  });

  it('never runs or records tests, and writes nothing in a dry run', async () => {
    const repo = linted(SOURCES, { suite: { command: 'sh', args: ['-c', 'touch ran; exit 1'] } });
    expect(expectExit(await repo.cli(['baseline', '--only', 'suite']), 2)).toContain('suite cannot be grandfathered');
    expect(expectExit(await repo.cli(['baseline', '--dry-run'], { cwd: 'src' }), 0)).toContain('+      "src/a.js:');
    expect([repo.has('ran'), repo.has(BASELINE)]).toEqual([false, false]);
  });
});

describe('baseline diff', () => {
  it('lists a swapped finding as added, and a rename as nothing', async () => {
    const repo = await adopt(linted());
    repo.git('mv', 'src/b.js', 'src/moved.js');
    repo.write({ 'src/c.js': fixed('cherry') + compare('citron') }).remove(BASELINE);
    expectExit(await repo.cli(['baseline']), 0);
    const item = {
      check: 'lint',
      file: 'src/c.js',
      rule: 'eslint(eqeqeq)',
      key: expect.stringMatching(/^src\/c\.js:/),
    };
    const { stdout } = await repo.cli(['baseline', 'diff', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ ref: 'HEAD', added: [item], removed: [item] });
    expect(expectExit(await repo.cli(['baseline', 'diff', '--fail-on-added']), 1)).toContain('+ lint src/c.js:');

    const quiet = { cwd: repo.dir, env: cleanEnv(), stderr: { write: () => {} } };
    expect((await runBaselineDiff({ ...quiet, ref: 'HEAD~' })).added).toHaveLength(5);
    expect(await runBaselineDiff({ ...quiet, ref: 'nowhere' })).toMatchObject({
      exitCode: 2,
      error: expect.stringContaining('nowhere'),
    });
  });
});
