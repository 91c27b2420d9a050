import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { UserError } from '../../src/model/errors.ts';
import { parseAdr, parseRulesFile } from '../../src/prosecheck/rules/parse.ts';
import type { Files } from '../support/project.ts';
import { CONFIG, repo } from '../support/prosecheck.ts';

const list = (files: Files) => repo(files).prosecheck(['list-rules', '--json']);
const rulesOf = async (files: Files) => JSON.parse((await list(files)).stdout);
const namesIn = (text: string) => parseRulesFile(text, 'RULES.md').map(({ name }) => name);

const SAMPLE = `An introduction.

# Use the \`logger\`

---

modes: [independent, reminderTimed]
reminderTimedFrequency: 5

---

Never print.

## Examples

\`\`\`sh
# not a heading
---
\`\`\`

Überall Tests
=============
---
# a YAML comment
modes: reminderPrompt
inclusions:
  - "*.ts"
---
Test it.
`;

const SAMPLE_RULES = [
  {
    id: 'src-api-rules-md--use-the-logger',
    name: 'Use the logger',
    source: 'src/api/RULES.md',
    description: 'Never print.\n\n## Examples\n\n```sh\n# not a heading\n---\n```',
    modes: ['independent', 'reminderTimed'],
  },
  {
    id: 'src-api-rules-md--überall-tests',
    name: 'Überall Tests',
    source: 'src/api/RULES.md',
    description: 'Test it.',
    modes: ['reminderPrompt'],
  },
];

describe('RULES.md', () => {
  test.for([
    ['clean', SAMPLE],
    ['CRLF', SAMPLE.replaceAll('\n', '\r\n')],
    ['a byte order mark', `\uFEFF${SAMPLE}`],
    ['no final newline', SAMPLE.trimEnd()],
    ['trailing spaces', SAMPLE.replaceAll('\n', ' \n')],
  ])('gives the same rules when saved with %s', async ([, text]) => {
    expect(await rulesOf({ 'src/api/RULES.md': text })).toEqual(SAMPLE_RULES);
  });

  test.for([
    ['# Rules\n\nIntro\n\n## A\n\n### Detail\n\n## B\n', ['A', 'B']],
    ['# Rules\n\n- one\n- two\n', ['Rules']],
    ['# Rules\n', []],
    ['## A\n\n## B\n\n# C\n\n## Detail\n', ['A', 'B', 'C']],
    ['# A\n\n> # Quoted\n\n<!--\n# Switched off\n-->\n', ['A']],
    ['# A\n\nText\n\n---\n\n# B\n\n## Detail\n\n---\n\nMore\n', ['A', 'B']],
    ['', []],
  ] as const)('finds the rules in %j', ([text, names]) => {
    expect(namesIn(text)).toEqual(names);
  });

  test("the file's own frontmatter gives each rule its defaults", () => {
    const text = '---\nmodel: opus\n---\n# A\n\n# B\n---\nmodel: haiku\n---\n';
    expect(parseRulesFile(text, 'RULES.md').map(({ model }) => model)).toEqual(['opus', 'haiku']);
  });

  test.for([
    ['# A\n\n---\ngroup: x\nmode: [independent]\n---\n', 'RULES.md:5: unknown key "mode". Did you mean "modes"?'],
    ['# A\n---\nmodes: [often]\n---\n', /RULES.md:3: "modes.0" must be "independent"/],
    ['# A\n---\nmodes: []\n---\n', 'RULES.md:3: "modes" is not valid'],
    ['# A\n---\n\nreminderTimedFrequency: 0\n---\n', 'RULES.md:4: "reminderTimedFrequency" is not valid'],
    ['# A\n---\ngroup: x\ngroup: y\n---\n', 'RULES.md:4: invalid YAML'],
    ['# A\n---\ngroup: x\n', 'RULES.md:2: this frontmatter has no closing'],
    ['# A\n\n---\n\nText\n\n---\n', 'RULES.md:3: frontmatter must be "key: value" lines'],
    ['# A\n\nText\n\n---\nmodes: [reminderTimed]\n---\n', 'RULES.md:6: "modes" is frontmatter'],
    ['# A b\n\n# B\n\n# a, B!\n', 'RULES.md:5: the id "rules-md--a-b" is also that of RULES.md:1'],
    ['# A\n---\ngroup: g\n---\n# B\n---\ngroup: g\nmodel: opus\n---\n', 'RULES.md:5: one agent judges the group "g"'],
    ['# ???\n', 'RULES.md:1: this heading names no rule'],
    ['Only text.\n', 'RULES.md:1: the file has no rules'],
    [Buffer.from('\uFEFF# A\n', 'utf16le'), 'RULES.md:1: the file is not UTF-8'],
    ['x'.repeat(1_100_000), 'RULES.md is larger than the limit of 1 MB'],
    [`# A\n${'x\n'.repeat(50_000)}`, 'RULES.md is longer than the limit of 50,000 lines'],
    [`# A\n---\nmodel: ${'x'.repeat(66_000)}\n---\n`, 'RULES.md:2: this frontmatter is larger than the limit of 64 kB'],
    [Array.from({ length: 1001 }, (_, index) => `# R${index}\n`).join(''), 'the limit of 1,000 rules'],
  ] as const)('refuses bad input %#', async ([text, message]) => {
    const { exitCode, stdout, stderr } = await list({ 'RULES.md': text });
    expect([exitCode, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(message);
  });

  test('ignored directories hold no rules, and a near miss is named', async () => {
    const made = repo({
      '.gitignore': 'out/\n',
      'out/RULES.md': '# A',
      'node_modules/x/RULES.md': '# B',
      'rules.md': '# C',
    });
    expect((await made.prosecheck(['list-rules'])).stderr).toBe(
      'No rules found. If rules.md holds them, rename it to RULES.md.\n',
    );
  });

  test('any mix of lines gives rules or an error with a file and a line', async () => {
    const line = fc.constantFrom(
      '# A',
      '## B',
      '# Rules',
      '## Rules',
      '### C',
      '---',
      '',
      '```',
      'group: g',
      'text',
      '- x',
      '===',
    );
    await fc.assert(
      fc.property(fc.array(line, { maxLength: 12 }), fc.constantFrom(parseRulesFile, parseAdr), (lines, parse) => {
        try {
          return parse(lines.join('\n'), 'RULES.md').every((rule) => rule.line >= 1 && rule.line <= lines.length);
        } catch (error) {
          return error instanceof UserError && /^RULES\.md:\d+: /.test(error.message);
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('ADRs', () => {
  const config = { ruleCalculators: [{ name: 'rules-md' }, { name: 'adr', options: { path: './decisions/' } }] };

  test('a Rules section is one rule, or one for each of its headings', async () => {
    const rules = await rulesOf({
      [CONFIG]: config,
      'decisions/1.md':
        '---\nstatus: accepted\n---\n# 1. Use zod\n\n---\n\n## Rules\n\nValidate input.\n\n## Consequences\n\nMore.\n',
      'decisions/2.md':
        '# Logs\n\n## Rules\n\n### No prints\n---\nmodes: reminderTimed\n---\nA\n\n### Levels\n\nB\n\n## End\n\n### Not one\n',
      'decisions/4.md': `# Long\n\nmodes: many\n${'x'.repeat(70_000)}`,
      'decisions/3.md': '# No rules\n\n```md\n## Rules\n```\n',
    });
    expect(rules.map(({ id, description, modes }) => [id, description, modes])).toEqual([
      ['decisions-1-md--1-use-zod', 'Validate input.', ['independent']],
      ['decisions-2-md--no-prints', 'A', ['reminderTimed']],
      ['decisions-2-md--levels', 'B', ['independent']],
    ]);
  });

  test('a directory that is not there is an error', async () => {
    expect(await list({ [CONFIG]: config })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('./decisions/'),
    });
  });
});

test('a heading that a non-breaking space turns into text is refused, so that its rule is not lost', () => {
  expect(() => namesIn('# One\n\nText.\n#\u00A0Two\n\nText.\n')).toThrow('RULES.md:4: a non-breaking');
});
