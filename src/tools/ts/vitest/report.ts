import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';

import { onlyOptions } from '../../../lib/process/arguments.ts';
import { asPattern } from '../../../lib/text.ts';
import type { ParseInput, ToolReport } from '../../adapter.ts';
import { asOperand } from '../../shared/reads.ts';
import { parseTestReport } from '../shared/test-report.ts';

const SETUP_FLAGS = ['--config', '-c', '--root', '-r', '--dir', '--mode', '--environment', '--project'];

/** The default reporter names each test that has an error, then prints the error and its diff, then its frames. */
const PRINTED_FAILURE = /^((?: FAIL .*\n)+)([^]*?)^(?: ❯ |⎯)/gm;

/** Maps a file's base name and a test's titles to its diff, which only the default reporter prints. */
function diffsIn(stderr: string): Map<string, string> {
  const diffs = new Map<string, string>();
  for (const [, headings = '', error = ''] of stripVTControlCharacters(stderr).matchAll(PRINTED_FAILURE)) {
    const start = error.search(/^(- Expected|Expected: )/m);
    for (const heading of start < 0 ? [] : headings.trimEnd().split('\n')) {
      const name = heading.replace(/^ FAIL +(\|.*?\| |\S+ {2})?((?:(?! > ).)*\/)?/, '');
      if (!diffs.has(name)) diffs.set(name, error.slice(start).trimEnd());
    }
  }
  return diffs;
}

export function parseVitestReport(input: ParseInput): ToolReport {
  let diffs: Map<string, string> | undefined;
  return parseTestReport(input, {
    diffOf: (file, titles) => (diffs ??= diffsIn(input.stderr)).get([path.basename(file), ...titles].join(' > ')),
    rerun: (file, titles) => [
      'run',
      asOperand(file),
      // Versions differ in what they put between the titles.
      ...(titles.length > 0 ? ['-t', `^${titles.map(asPattern).join('[ >]+')}$`] : []),
      ...onlyOptions(input.args, ...SETUP_FLAGS),
      '--coverage=false',
    ],
  });
}
