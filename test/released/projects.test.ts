import { describe, expect, test } from 'vitest';

import { VERSION } from '../../src/model/build.ts';
import { MANIFEST, replaceIn } from '../support/aged-project.ts';
import { expectExit } from '../support/exit.ts';
import { guardLines } from '../support/guard.ts';
import { snapshot } from '../support/init.ts';
import type { Project } from '../support/project.ts';
import { RELEASED_CHECKS, releasedProject, stored } from '../support/released.ts';

async function plannedIn(repo: Project) {
  const result = await repo.cli(['--list', '--json']);
  expectExit(result, 0);
  const checks: { name: string; origin?: string }[] = JSON.parse(result.stdout).checks;
  return checks.filter(({ origin }) => origin).map(({ name }) => name);
}

describe.for([
  { name: 'typescript', own: ['README.md', 'src/index.ts', 'src/duration/parse.ts'] },
  { name: 'go', own: ['README.md', 'go.mod', 'slug/slug.go'] },
  { name: 'rust', own: ['README.md', 'Cargo.toml', 'src/lib.rs'] },
  { name: 'adopted', own: ['README.md', 'src/stock.js', 'cspell.json', '.oxlintrc.json', 'checkride.baseline.json'] },
] as const)('the $name project of 0.1.0', ({ name, own }) => {
  test('plans every check that it had', async () => {
    expect(await plannedIn(releasedProject(name))).toEqual(expect.arrayContaining(RELEASED_CHECKS[name]));
  });

  test('upgrades with no conflict, loses nothing, and then has nothing to change', async () => {
    const repo = releasedProject(name);
    const before = repo.json(MANIFEST);
    const planned = await plannedIn(repo);
    const result = await repo.cli(['upgrade', '--json']);
    expectExit(result, 0);
    expect(JSON.parse(result.stdout).conflicts).toEqual([]);

    const { build, answers } = repo.json(MANIFEST);
    expect(build.version).toBe(VERSION);
    expect(answers).toMatchObject(before.answers);
    for (const file of own) expect(repo.read(file), file).toBe(stored(name).files[file]);
    expect(await plannedIn(repo)).toEqual(planned);

    repo.commit('Upgrade');
    expect(repo.git('ls-files', '*.tgz')).toBe(`${build.tarball}\n`);
    const upgraded = snapshot(repo);
    const oldRuntime = before.build.tarball.replace('.checkride/', '').replace('.tgz', '');
    expect(Object.keys(upgraded).filter((file) => upgraded[file].includes(oldRuntime))).toEqual([]);
    expect(await guardLines(repo, 'HEAD~1')).toEqual([]);

    expect(expectExit(await repo.cli(['upgrade']), 0)).toContain('Nothing to change');
    expect(snapshot(repo)).toEqual(upgraded);
  });

  test('keeps an edit to its config through the upgrade', async () => {
    const repo = releasedProject(name);
    replaceIn(repo, 'checkride.config.json', '"links": "links"', '"links": "links", "mine": { "command": "true" }');
    expectExit(await repo.commit().cli(['upgrade']), 0);
    expect(await plannedIn(repo)).toContain('mine');
  });
});

test('guard reports a weakening that comes in with an upgrade', async () => {
  const repo = releasedProject('typescript');
  expectExit(await repo.cli(['upgrade']), 0);
  replaceIn(repo, '.oxlintrc.json', '"eqeqeq": "error"', '"eqeqeq": "off"');
  expect(await guardLines(repo)).toContain('rule .oxlintrc.json rules.eqeqeq went from error to off');
});
