import path from 'node:path';

import { expect, test } from 'vitest';

import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { type Files, REPO_ROOT } from '../../test/support/project.ts';
import { branched, CONFIG } from '../../test/support/prosecheck.ts';
import { capped, MEGABYTE, times } from './capped.ts';

const rules = (count: number) => times(count, (index) => `# Rule ${index}\n\n${'word '.repeat(200)}\n`).join('');
const sources = (count: number) =>
  Object.fromEntries(times(count, (index) => [`${index}.ts`, `${'x'.repeat(62)}\n`.repeat(MEGABYTE / 64)]));
const row = (cell: string) => `${`|${cell}`.repeat(10)}\n`;
const ADR = { [CONFIG]: { ruleCalculators: [{ name: 'adr' }] } };

/** What the project holds, then the exit code and what is said. */
type Case = [name: string, files: () => Files, exitCode: number, message: string];

const QUICK: Case[] = [
  ['1,000 rules in nearly 1 MB', () => ({ 'RULES.md': rules(1000) }), 0, '1000 passed'],
  ['1,001 rules', () => ({ 'RULES.md': rules(1001) }), 2, 'limit of 1,000 rules'],
  [
    'a table of 49,000 rows',
    () => ({ 'RULES.md': `# A\n${row('a')}${row('-')}${row('a').repeat(49_000)}` }),
    0,
    '1 passed',
  ],
  ['1 MB and a byte', () => ({ 'RULES.md': '# A\n'.padEnd(MEGABYTE + 1, 'a') }), 2, 'limit of 1 MB'],
  ['1 MB of headings', () => ({ 'RULES.md': '# A\n'.repeat(MEGABYTE / 4) }), 2, 'limit of 50,000 lines'],
  ['a diff of nearly 16 MB', () => ({ 'RULES.md': '# A\n', ...sources(15) }), 0, '1 passed'],
  ['a diff of 17 MB', () => ({ 'RULES.md': '# A\n', ...sources(17) }), 2, 'limit of 16 MB'],
];

const LONG: Case[] = [
  [
    '1,000 files of rules',
    () => Object.fromEntries(times(1000, (index) => [`${index}/RULES.md`, '# A\n'])),
    0,
    '1000 passed',
  ],
  ['50,000 headings in one rule', () => ({ 'RULES.md': `# A\n${'## B\n'.repeat(49_999)}` }), 0, '1 passed'],
  ['50,000 rules', () => ({ 'RULES.md': '# A\n'.repeat(50_000) }), 2, 'limit of 1,000 rules'],
  [
    '50,000 rules in a record',
    () => ({ ...ADR, 'docs/adr/1.md': `## Rules\n${'### A\n'.repeat(49_999)}` }),
    2,
    'limit of 1,000 rules',
  ],
  ['1 MB of emphasis', () => ({ 'RULES.md': '# A\n'.padEnd(MEGABYTE, '*a') }), 0, '1 passed'],
  ['deep quotes', () => ({ 'RULES.md': `# A\n${`${'>'.repeat(38)}a\n\n`.repeat(24_000)}` }), 0, '1 passed'],
  [
    '40,000 keys of frontmatter',
    () => ({ 'RULES.md': `# A\n---\n${times(40_000, (index) => `k${index}: 1\n`).join('')}---\n` }),
    2,
    'limit of 64 kB',
  ],
  ['a config of 1 MB', () => ({ 'RULES.md': '# A\n', [CONFIG]: '{}'.padEnd(MEGABYTE) }), 0, '1 passed'],
  ['a larger config', () => ({ 'RULES.md': '# A\n', [CONFIG]: '{}'.padEnd(MEGABYTE + 1) }), 2, 'limit of 1 MB'],
  [
    'a team in which each rule has a diff of its own near the limit',
    () => ({
      'RULES.md': times(10, (index) => `# R${index}\n---\ninclusions: '!${index}.ts'\n---\n`).join(''),
      ...sources(15),
      [CONFIG]: {},
    }),
    0,
    '10 passed',
  ],
];

test.for([...QUICK, ...(IS_LONG_RUN ? LONG : [])])('%s, on a small heap', async ([, files, exitCode, message]) => {
  const made = branched({ [CONFIG]: { claudeCode: { claudeToRuleShape: 'one-to-many-single' } } }).write(files());
  const result = await capped(made, ['lint'], { bin: path.join(REPO_ROOT, 'dist/prosecheck.js') });
  expect([result.exitCode, result.stderr.slice(-500)]).toEqual([exitCode, expect.stringContaining(message)]);
  expect(result.megabytes).toBeLessThan(350);
  expect(made.bin.has('log.jsonl')).toBe(exitCode === 0);
  made.bin.remove('log.jsonl');
  made.remove('.');
});
