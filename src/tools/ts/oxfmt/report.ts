import { hasFlag } from '../../../lib/process/arguments.ts';
import { plainText } from '../../../lib/text.ts';
import type { Finding } from '../../../model/finding.ts';
import type { ParseInput, ToolReport } from '../../adapter.ts';
import { unformatted } from '../../shared/file-list.ts';
import { nonBlankLines, shortfall } from '../../shared/parsing.ts';

const DIFFERENT = /^(.+) \(\d+ms\)$/gm;
const COUNTED = /^Format issues found in above (\d+) files?\./m;
const FINISHED = /^Finished in \S+ on (\d+) files? /m;
/** A message, then the top of the frame that shows its place. */
const SYNTAX_ERROR = /^ +[x×] (.+)\n(?:.*[|│].*\n)*? +(?:,-|╭─)\[(.+):(\d+):(\d+)\]$/gm;

function unparsedFiles(stderr: string): Finding[] {
  return [...stderr.matchAll(SYNTAX_ERROR)].map(([, message = '', file = '', line, column]) => ({
    file,
    line: Number(line),
    column: Number(column),
    rule: 'syntax',
    message,
    gates: true,
  }));
}

/** Reads the output of `--check`. Unlike a bare list of files, it has counts, and a config may print among it. */
export function parseOxfmtReport(input: ParseInput): ToolReport {
  const [text, stderr] = [plainText(input.text), plainText(input.stderr)];
  const findings = [...text.matchAll(DIFFERENT)].map(([, file = '']) => unformatted(file));
  const unparsed = unparsedFiles(stderr);
  if (unparsed.length > 0) return { findings: [...unparsed, ...findings], incomplete: 'oxfmt could not parse a file' };
  const checked = FINISHED.exec(text)?.[1];
  if (checked === undefined) {
    const cause = nonBlankLines(stderr).find((line) => !line.startsWith('No config found'));
    if (input.exitCode === 0 || cause === undefined) throw new Error('it has no closing line');
    return { findings, incomplete: `oxfmt failed: ${cause.trim()}` };
  }
  if (checked === '0' && !hasFlag(input.args, '--no-error-on-unmatched-pattern'))
    return { findings, incomplete: 'oxfmt checked no file' };
  const counted = COUNTED.exec(text)?.[1];
  if (counted === undefined && findings.length > 0) throw new Error('it does not count the files that it lists');
  return { findings, incomplete: shortfall('oxfmt', Number(counted ?? 0), findings.length) };
}
