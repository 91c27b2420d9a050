import { describe, expect, test } from 'vitest';

import { replaceIn } from '../support/aged-project.ts';
import { expectExit } from '../support/exit.ts';
import { BASELINE } from '../support/legacy-repo.ts';
import { maskedIn, OLD_FINDINGS, releasedProject, stored } from '../support/released.ts';

/** The adopted repository's test script needs its package manager. */
const RUN = ['--skip', 'test'];

const adopted = () => releasedProject('adopted').link(['oxlint', 'cspell']);
const OLD_ENTRIES = JSON.parse(stored('adopted').files[BASELINE]).checks;

describe('the baseline of 0.1.0', () => {
  test('masks its old findings, and no new one', async () => {
    const repo = adopted();
    expectExit(await repo.cli(RUN), 0);
    expect(maskedIn(repo)).toEqual(OLD_FINDINGS);

    replaceIn(repo, 'src/stock.js', /$/, '\nexport const isPaid = (order) => order.due == 0;\n');
    replaceIn(repo, 'README.md', /$/, '\nAsk [the zorblat](docs/help.md).\n');
    const stderr = expectExit(await repo.cli(RUN), 1);
    expect(stderr.match(/^ +\S+:\d+(?=:\d+ )/gm)?.map((place) => place.trim())).toEqual([
      'src/stock.js:9',
      'README.md:5',
      'README.md:5',
    ]);
    expect(maskedIn(repo)).toEqual(OLD_FINDINGS);
  });

  test('stays whole after a full green run, which drops only what was fixed', async () => {
    const repo = adopted();
    // Only a full run prunes, so the test slot gets a command that needs no package manager.
    replaceIn(repo, 'checkride.config.json', '"script"', '{ "command": "node", "args": ["--test"] }').commit();
    expectExit(await repo.cli(), 0);
    expect(repo.json(BASELINE).checks).toEqual(OLD_ENTRIES);
    expect(repo.git('status', '--porcelain')).toBe('');

    replaceIn(repo, 'README.md', ' See [the design](docs/design.md).', ' See the design.');
    expectExit(await repo.commit().cli(), 0);
    const { links = {}, lint, spell } = repo.json(BASELINE).checks;
    expect([links, lint, Object.keys(spell).length]).toEqual([{}, OLD_ENTRIES.lint, 1]);
  });

  test('follows its findings to a renamed file, after an edit to the line of one', async () => {
    const repo = adopted();
    repo.git('mv', 'src/stock.js', 'src/shelves.js');
    replaceIn(repo, 'src/shelves.js', 'items.find(', 'items.findLast(');
    expectExit(await repo.cli(['--only', 'lint']), 0);
    expect(maskedIn(repo)).toEqual({ lint: OLD_FINDINGS.lint });
  });
});

test('triage reads a red run of 0.1.0, and names its new finding alone', async () => {
  const result = await releasedProject('adopted').write(stored('red-run').files).cli(['triage', '--json']);
  expectExit(result, 0);
  expect(JSON.parse(result.stdout)).toMatchObject({
    ok: false,
    causes: [{ check: 'lint', finding: { file: 'src/order.js', line: 2, rule: 'eslint(eqeqeq)' } }],
  });
  expect(result.stdout).not.toContain('src/stock.js');
});
