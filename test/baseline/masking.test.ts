import fs from 'node:fs';

import { format } from 'prettier';
import { describe, expect, it, vi } from 'vitest';

import { expectExit } from '../support/exit.ts';
import { adopt, BASELINE, compare, filesIn, fixed, keysIn, linted, SOURCES } from '../support/legacy-repo.ts';
import { project, tempDir } from '../support/project.ts';

const move = (repo, from: string, to: string, text = repo.read(from)) => repo.remove(from).write({ [to]: text });

describe('a run with a baseline', () => {
  it('is green on old findings, counts them, and leaves the artifact whole', async () => {
    const repo = await adopt(linted());
    expect(expectExit(await repo.cli(), 0)).toContain('5 baselined');
    expect(repo.check('lint')).toMatchObject({ ok: true, baselined: 5 });
    expect(repo.json('.check/lint.json').diagnostics).toHaveLength(5);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  it('is red when one finding is fixed and its twin added, and names the new one only', async () => {
    const repo = await adopt(linted());
    repo.write({ 'src/a.js': fixed('apple') + compare('apricot') + compare('avocado'), 'src/c.js': fixed('cherry') });
    const report = expectExit(await repo.cli(), 1);
    expect(report.match(/src\/\S+/g)).toEqual(['src/a.js:10:35']);
    expect(report).toContain('lint has 3 old findings, and 2 fixed');
    expect(filesIn(repo)).toEqual(['src/a.js', 'src/a.js', 'src/b.js', 'src/b.js']);
    expectExit(await repo.write({ 'src/a.js': SOURCES['src/a.js'] }).cli(), 0);
  });

  it.each([
    ['the same bare line', 'debugger;', ''],
    ['the same line, where only an operator was fixed', 'if (a == b) log(a);', 'if (a === b) log(a);'],
  ])('tells a twin on %s from a move', async (_, fault, mended) => {
    const file = (first: string, second: string) =>
      `export function load(a, b) {\n  ${first}\n  return read(a, b);\n}\nexport function save(a, b) {\n  open(a);\n  ${second}\n  return write(b);\n}\n`;
    const repo = await adopt(linted({ 'a.js': file(fault, '') }));
    expectExit(
      await repo.write({ 'a.js': file(`// Two lines, with many\n// more than six words.\n${fault}`, '') }).cli(),
      0,
    );
    expect(expectExit(await repo.write({ 'a.js': file(mended, fault) }).cli(), 1)).toContain('a.js:7');
  });

  it('forgives inserted lines, a formatter and other line ends, and leaves the file alone', async () => {
    const repo = await adopt(linted());
    const recorded = repo.read(BASELINE);
    const inserted = SOURCES['src/a.js'].replaceAll(
      '  const',
      '  // A note of more than six words, right above.\n  const',
    );
    expectExit(await repo.write({ 'src/a.js': inserted }).cli(), 0);
    const rewrapped = await format(SOURCES['src/b.js'], { parser: 'babel', printWidth: 20, useTabs: true });
    expectExit(
      await repo
        .write({ 'src/b.js': rewrapped, 'src/c.js': `\uFEFF${compare('cherry').replaceAll('\n', '\r\n')}` })
        .cli(),
      0,
    );
    expect(repo.read(BASELINE)).toBe(recorded);
    expectExit(await repo.write({ 'src/a.js': await format(inserted, { parser: 'babel', printWidth: 50 }) }).cli(), 0);
  });

  it('follows a line through one small edit after another, and that is no growth', async () => {
    const words = ['one', 'two', 'three', 'four', 'five', 'six'];
    const file = () => `export const all = [${words.join(', ')} == seven, eight, nine, ten, eleven, twelve];\n`;
    const repo = await adopt(linted({ 'a.js': file() }));
    for (const start of [0, 2, 4]) {
      words.splice(start, 2, `new${start}`, `other${start}`);
      expect(expectExit(await repo.write({ 'a.js': file() }).cli(), 0)).toContain('updated');
    }
    expect(expectExit(await repo.cli(['baseline', 'diff', '--fail-on-added']), 0)).toContain(
      '0 entries added, 0 removed',
    );
  });

  it('is red on a copy, in the same file or another', async () => {
    const repo = await adopt(linted());
    repo.write({
      'src/copy.js': SOURCES['src/c.js'],
      'src/b.js': `${SOURCES['src/b.js']}{\n${compare('berry').slice(7)}}\n`,
    });
    expect(expectExit(await repo.cli(), 1).match(/src\/[^:]+/g)).toEqual(['src/b.js', 'src/copy.js']);
  });

  it('is red on a new warning that the config denies, behind old errors', async () => {
    const rules = { eqeqeq: 'error', 'no-debugger': 'warn' };
    const repo = await adopt(linted({ ...SOURCES, '.oxlintrc.json': { rules } }));
    expectExit(await repo.write({ 'src/d.js': 'debugger;\n' }).cli(), 0);
    for (const options of [{ denyWarnings: true }, { maxWarnings: 0 }]) {
      expect(expectExit(await repo.write({ '.oxlintrc.json': { rules, options } }).cli(), 1)).toContain('src/d.js:1');
    }
  });

  it('masks nothing and prunes nothing when the tool crashes or cannot parse a file', async () => {
    const repo = await adopt(linted());
    repo.write({ 'src/a.js': 'export function (' });
    expectExit(await repo.cli(), 1);
    repo.write({ 'src/a.js': '', '.oxlintrc.json': '{ "rules": 1 }' });
    expectExit(await repo.cli(), 1);
    expect(repo.check('lint').baselined).toBeUndefined();
    expect(expectExit(await repo.cli(['baseline']), 1)).toContain('keeps the entries it had');
    expect(repo.git('status', '--porcelain', BASELINE)).toBe('');
  });
});

describe('renames', () => {
  it('carries the entries to the new name, without git', async () => {
    const repo = linted();
    expectExit(await repo.cli(['baseline']), 0);
    expectExit(await move(repo, 'src/a.js', 'lib/näme: 100%.js').cli(), 0);
    expect(filesIn(repo).slice(0, 2)).toEqual(['lib/näme%3A 100%25.js', 'lib/näme%3A 100%25.js']);
    expectExit(await repo.cli(), 0);
  });

  it('knows a file by its history when the surroundings of its findings changed too', async () => {
    const body = ['x', 'y', 'z', 'w'].map(fixed).join('');
    const repo = await adopt(linted({ 'old.js': body + compare('kiwi') }));
    move(
      repo,
      'old.js',
      'new.js',
      body + compare('kiwi').replace('  const', '  // Compares two kiwis.\n  const'),
    ).commit();
    expectExit(await repo.cli(), 0);
    expect(filesIn(repo)).toEqual(['new.js']);
    expectExit(await repo.cli(['baseline', 'diff', '--fail-on-added']), 0);
  });

  it('does not take another file with the same line for a rename', async () => {
    const line = '  const cherrySame = cherryLeft == cherryRight;\n';
    const repo = await adopt(linted());
    move(
      repo,
      'src/c.js',
      'src/d.js',
      `${fixed('date')}export function other() {\n${line}  throw new Error('no');\n}\n`,
    );
    expect(expectExit(await repo.cli(), 1)).toContain('src/d.js:6');
  });

  it('gives the entries to one of two copies', async () => {
    const repo = await adopt(linted());
    move(repo, 'src/c.js', 'lib/c.js').write({ 'lib/another.js': SOURCES['src/c.js'] });
    expect(expectExit(await repo.cli(), 1).match(/lib\/[^:]+/g)).toEqual(['lib/another.js']);
  });
});

describe('the ratchet', () => {
  it('prunes only on a full run that is not in CI, after which the finding cannot come back', async () => {
    const repo = await adopt(linted());
    repo.write({ 'src/c.js': fixed('cherry') });
    for (const flags of [
      ['--only', 'lint'],
      ['--skip', 'test'],
      ['--changed', '--base', 'HEAD'],
      ['--out', tempDir()],
    ]) {
      expectExit(await repo.cli(flags), 0);
    }
    expectExit(await repo.cli([], { env: { CI: 'true' } }), 0);
    expect(keysIn(repo)).toHaveLength(5);

    expect(expectExit(await repo.cli(), 0)).toContain('1 fixed');
    expect(keysIn(repo)).toHaveLength(4);
    expect(repo.git('diff', '--numstat', BASELINE)).toMatch(/^1\t3\t/);
    expectExit(await repo.commit().write(SOURCES).cli(), 1);
  });

  it('keeps the entries of a check that is switched off, until the next full recording', async () => {
    const repo = await adopt(linted());
    repo.write({ 'checkride.config.json': { checks: { lint: false, unclaimed: false } }, 'README.md': '# Legacy\n' });
    expectExit(await repo.cli(), 0);
    expect(keysIn(repo)).toHaveLength(5);
    expectExit(await repo.cli(['baseline']), 0);
    expect(repo.json(BASELINE).checks).toEqual({});
  });
});

describe('what a run remembers', () => {
  it('spares reading unchanged files, and misses no change', async () => {
    const repo = await adopt(linted());
    // Files count as settled only when they are a little old.
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000, shouldAdvanceTime: true });
    const reads = vi.spyOn(fs, 'readFileSync');
    try {
      const { BaselineSession } = await import('../../src/baseline/session.ts');
      const { executeRun } = await import('../../src/run/run.ts');
      const io = { cwd: repo.dir, env: { PATH: process.env.PATH }, stderr: { write: () => {} } };
      const [lint] = (await executeRun(Object(io), { only: ['lint'] })).outcomes.filter(({ baselined }) => baselined);
      const maskAgain = async () => {
        reads.mockClear();
        const session = await BaselineSession.open(io, repo.path('.check/.state'));
        const { status } = await session.mask({
          ...lint,
          status: 'failed',
          findings: lint.baselined ?? [],
          baselined: [],
        });
        return [status, ...reads.mock.calls.map(([file]) => String(file).slice(repo.dir.length + 1))];
      };
      expect(await maskAgain()).toEqual(['passed', '.check/.state/baseline.json']);
      repo.write({ 'src/c.js': compare('damson') });
      expect(await maskAgain()).toEqual(['failed', '.check/.state/baseline.json', BASELINE, 'src/c.js']);
      repo.write({ ...SOURCES, [BASELINE]: { schema_version: 2, checks: {} } });
      expect((await maskAgain())[0]).toBe('failed');
    } finally {
      vi.useRealTimers();
      reads.mockRestore();
    }
  });
});

it('a clone without its submodule keeps the entries there, even those of a check that it lacks', async () => {
  const library = project({ 'b.js': compare('banana') }).commit();
  const origin = linted({ 'src/a.js': compare('apple') }).commit();
  origin.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', library.dir, 'lib');
  const baseline = (await adopt(origin)).json(BASELINE);
  const [inLibrary] = Object.entries(baseline.checks.lint).filter(([key]) => key.startsWith('lib/'));
  baseline.checks['lib:lint'] = Object.fromEntries([inLibrary]);
  origin.write({ [BASELINE]: baseline }).commit();

  const clone = project();
  clone.git('clone', '--quiet', origin.dir, '.');
  clone.link(['oxlint']).write({ 'src/a.js': fixed('apple') });
  for (const command of [[], ['baseline']]) {
    expectExit(await clone.cli(command), 0);
    expect([filesIn(clone), filesIn(clone, 'lib:lint')]).toEqual([['lib/b.js'], ['lib/b.js']]);
  }
});
