import { describe, expect, test } from 'vitest';

import { replaceIn } from '../support/aged-project.ts';
import { expectExit } from '../support/exit.ts';
import { BASELINE } from '../support/legacy-repo.ts';
import { project } from '../support/project.ts';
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

test('entries of 0.1.0 keep masking, gain a size and a detail, and then hold them', async () => {
  // 0.1.0 recorded these two entries for these two files.
  const checks = {
    docs: {
      'a.md:MD013/line-length:Line length #c7f3f631': 'a63ec83a f1f81ffa414a233f7a000000 0000000031ca000000000000',
    },
    types: { "a.ts:TS2322:Type '…'. #dd26733e": '6f20bd76 2205bfee2d1301ceee250100 000000000000000000000000' },
  };
  const repo = project({
    'a.md':
      '# Title\n\nThis line is far longer than the eighty characters that the linter lets a line of prose have.\n',
    'a.ts': 'export function read(raw: string) {\n  const n: number = raw;\n  return n;\n}\n',
    '.gitignore': 'node_modules\n.check\n',
    'package.json': { name: 'legacy', type: 'module' },
    'tsconfig.json': { compilerOptions: { strict: true, types: [], noEmit: true } },
    'checkride.config.json': { checks: { types: 'tsc', docs: 'markdownlint-cli2', links: false } },
    [BASELINE]: { schema_version: 2, checks },
  });
  expectExit(await repo.link(['typescript', 'markdownlint-cli2']).commit().cli(), 0);
  expect(repo.read(BASELINE)).toMatch(/"schema_version": 3,[^]* size=93"[^]* detail=string, number"/);
  expectExit(await repo.cli(['baseline', 'diff', '--fail-on-added']), 0);

  replaceIn(repo, 'a.ts', 'string', 'undefined');
  replaceIn(repo, 'a.md', 'have.', 'have in it.');
  expect(expectExit(await repo.cli(), 1)).toMatch(/had "string, number"[^]*up from 93/);
});
