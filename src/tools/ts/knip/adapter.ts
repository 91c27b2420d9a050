import * as z from 'zod/mini';

import type { Finding } from '../../../model/finding.ts';
import type { AdapterDefinition } from '../../adapter.ts';
import { nonBlankLines, parseJson } from '../../shared/parsing.ts';

const Issue = z.object({
  check_name: z.string(),
  description: z.string(),
  severity: z.enum(['major', 'minor', 'info']),
  location: z.object({
    path: z.string(),
    positions: z.optional(z.object({ begin: z.object({ line: z.number(), column: z.number() }) })),
  }),
});

function findingOf(
  { check_name: title, description, severity, location }: z.infer<typeof Issue>,
  failed: boolean,
): Finding {
  const { line, column } = location.positions?.begin ?? {};
  const rule = title.toLowerCase().replaceAll(' ', '-');
  return {
    file: location.path,
    ...(line && column ? { line, column } : { line: null }),
    rule,
    // The description of an unused file holds its path, which a rename would change.
    message: rule === 'unused-files' ? 'Unused file' : description,
    // With `--max-issues`, errors pass until there are too many.
    gates: failed && severity === 'major',
  };
}

export const knipAdapter: AdapterDefinition = {
  slot: 'dead',
  description: 'Unused code and dependencies (Knip)',
  detect: { packages: ['knip'] },
  program: { bin: 'knip', npm: 'knip' },
  // Knip's `json` reporter does not tell a warning from an error.
  reportArgs: ['--reporter=codeclimate', '--no-progress'],
  dropFlags: [
    '--fix',
    '-f',
    '--fix-type=',
    '--allow-remove-files',
    '--format',
    '-F',
    '--watch',
    '-w',
    '--reporter=',
    '--reporter-options=',
    '--output-file=',
    '--max-show-issues=',
    '--no-exit-code',
    '--cache',
    '--cache-location=',
    '--suppress-all',
    '--prune-suppressions',
    '--debug',
    '-d',
    '--performance',
  ],
  // Removing a dependency would leave the lockfile behind.
  fixArgs: ({ args }) => ['--fix', '--fix-type=exports', '--fix-type=types', '--no-progress', ...args],
  output: { from: 'stdout', format: 'json' },
  parse({ text, exitCode }) {
    // The configs that Knip loads may print before the report.
    const issues = parseJson(nonBlankLines(text).at(-1) ?? '', z.array(Issue));
    return { findings: issues.map((issue) => findingOf(issue, exitCode !== 0)) };
  },
  baseline: true,
  reads: { kind: 'analyser', loadsCode: true, observed: true, outside: ['.gitignore'] },
};
