import { describe, expect, it } from 'vitest';

import { expectExit } from '../support/exit.ts';
import {
  adopt,
  BASELINE,
  compare,
  dropEntries,
  filesIn,
  fixed,
  keysIn,
  linted,
  SOURCES,
} from '../support/legacy-repo.ts';
import type { Files, Project } from '../support/project.ts';

/** Makes each change on a branch of its own, ratchets, and starts to merge the two. */
async function diverge(repo: Project, ours: Files, theirs: Files, command: string[] = []) {
  repo.git('switch', '--quiet', '--create', 'other');
  expectExit(await repo.write(theirs).cli(command), 0);
  repo.commit('Theirs').git('switch', '--quiet', 'main');
  expectExit(await repo.write(ours).cli(command), 0);
  return (await repo.commit('Ours').run(['git', 'merge', '--no-edit', 'other'])).exitCode;
}

const NEW_DEBT = { 'src/new.js': compare('nectarine') };
const newFindings = async (repo: Project) => expectExit(await repo.cli(), 1).match(/src\/[^:]+/g);

describe('branches', () => {
  it('merge cleanly when they fix findings in neighbouring files', async () => {
    const repo = await adopt(linted());
    const [ours, theirs] = [{ 'src/a.js': fixed('apple') + fixed('apricot') }, { 'src/c.js': fixed('cherry') }];
    expect(await diverge(repo, ours, theirs)).toBe(0);
    expect(filesIn(repo)).toEqual(['src/b.js', 'src/b.js']);
  });

  async function conflicted() {
    const repo = await adopt(linted());
    const [ours, theirs] = [{ 'src/b.js': fixed('banana') + fixed('berry') }, { 'src/c.js': fixed('cherry') }];
    expect(await diverge(repo, ours, theirs)).toBe(1);
    return repo;
  }

  it('in conflict mask nothing, and recover resolves it with what both fixed left out', async () => {
    const repo = (await conflicted()).write(NEW_DEBT);
    const text = repo.read(BASELINE);
    expect(expectExit(await repo.cli(), 1)).toMatch(/merge-conflict markers.*checkride recover/);
    expect(repo.check('lint').baselined).toBeUndefined();
    for (const args of [['baseline'], ['baseline', 'diff']]) expectExit(await repo.cli(args), 2);
    expectExit(await repo.cli(['recover', '--dry-run']), 0);
    expect(repo.read(BASELINE)).toBe(text);

    expect(expectExit(await repo.cli(['recover']), 0)).toContain(`git add ${BASELINE}`);
    expect(filesIn(repo)).toEqual(['src/a.js', 'src/a.js']);
    expect(await newFindings(repo)).toEqual(['src/new.js']);
  });

  it('whose markers were committed are resolved the same way', async () => {
    const repo = (await conflicted()).commit('Merge').write(NEW_DEBT);
    expectExit(await repo.cli(['recover']), 0);
    expect(filesIn(repo)).toEqual(['src/a.js', 'src/a.js']);
  });

  it('keep what each recorded, once', async () => {
    const repo = await adopt(linted());
    const both = { 'src/f.js': compare('fig') };
    expect(
      await diverge(repo, { ...both, 'src/d.js': compare('date') }, { ...both, 'src/e.js': compare('elder') }, [
        'baseline',
      ]),
    ).toBe(1);
    repo.git('checkout', '--ours', BASELINE);
    expect(expectExit(await repo.cli(['recover', '--dry-run']), 0)).toContain('1 finding grandfathered at');
    repo.git('checkout', '--merge', BASELINE);
    expectExit(await repo.cli(['recover']), 0);
    expect(filesIn(repo).slice(5)).toEqual(['src/d.js', 'src/e.js', 'src/f.js']);
  });
});

describe('lost entries', () => {
  it('are named with their commits, and come back without the new debt', async () => {
    const repo = await adopt(linted());
    const held = repo.git('rev-parse', '--short', 'HEAD').trim();
    dropEntries(repo, 'src/a.js').write({ 'src/a.js': SOURCES['src/a.js'] + fixed('almond') });
    expect(expectExit(await repo.cli(['recover', '--dry-run']), 0)).toContain(
      `2 findings grandfathered at ${held}, until an edit that is not committed`,
    );
    const dropped = repo.commit('Lose entries').git('rev-parse', '--short', 'HEAD').trim();
    repo.commit('Go on').write(NEW_DEBT);
    expectExit(await repo.cli(), 1);

    expect(expectExit(await repo.cli(['recover']), 0)).toContain(`${held}, until commit ${dropped}`);
    expect(await newFindings(repo)).toEqual(['src/new.js']);
    expect(repo.git('status', '--porcelain')).toBe(` M ${BASELINE}\n?? src/new.js\n`);
  });

  it('are found in a long history too', async () => {
    const repo = await adopt(linted());
    const commit = 'commit refs/heads/main\ncommitter Test <test@example.com> 2000000000 +0000\ndata 0\n';
    const input = `${commit}from refs/heads/main^0\n${commit.repeat(1005)}`;
    expectExit(await repo.run(['git', 'fast-import', '--quiet'], { input }), 0);
    expect(expectExit(await dropEntries(repo, 'src/c.js').cli(['recover']), 0)).toContain('Restored 1 finding');
  });

  it('do not include one that was fixed and then broken again, unless a ref is named', async () => {
    const repo = await adopt(linted());
    expectExit(await repo.write({ 'src/c.js': fixed('cherry') }).cli(), 0);
    repo.commit('Fix').write(SOURCES);
    expect(expectExit(await repo.cli(['recover']), 0)).toContain('No failing finding has lost its entry');
    expect(keysIn(repo)).toHaveLength(4);
    expect(expectExit(await repo.cli(['recover', 'HEAD~']), 0)).toContain('Restored 1 entry');
    expect(expectExit(await repo.cli(['recover', 'HEAD~2']), 2)).toContain(`has no ${BASELINE}`);
  });

  it('come back from a file that was mangled or deleted', async () => {
    const repo = await adopt(linted());
    const recorded = repo.read(BASELINE);
    for (const damage of [() => repo.write({ [BASELINE]: recorded.slice(0, 200) }), () => repo.remove(BASELINE)]) {
      expectExit(await damage().commit().cli(['recover']), 0);
      expect(repo.read(BASELINE)).toBe(recorded);
    }
  });

  it('cannot come back without a history', async () => {
    const repo = linted({ ...SOURCES, [BASELINE]: '{' });
    expect(expectExit(await repo.cli(['recover']), 2)).toContain('no sound version');
    expect(repo.read(BASELINE)).toBe('{');
  });
});
