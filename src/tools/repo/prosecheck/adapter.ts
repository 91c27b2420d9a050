import path from 'node:path';

import * as z from 'zod/mini';

import { hasFlag } from '../../../lib/process/arguments.ts';
import { packageRoot } from '../../../model/build.ts';
import type { Finding } from '../../../model/finding.ts';
import type { AdapterDefinition } from '../../adapter.ts';
import { parseJson } from '../../shared/parsing.ts';

const Status = z.enum(['pass', 'warn', 'fail']);

const Result = z.object({
  ruleId: z.string(),
  status: Status,
  rule: z.string(),
  source: z.string(),
  headline: z.string(),
  comments: z.array(z.object({ message: z.string(), file: z.nullable(z.string()), line: z.nullable(z.number()) })),
});

const Report = z.object({
  overallStatus: Status,
  results: z.array(Result),
  dropped: z.array(z.object({ rule: z.string(), reason: z.string() })),
});

function findingsOf({ ruleId, rule, source, headline, comments }: z.infer<typeof Result>, gates: boolean): Finding[] {
  const reported = comments.length > 0 ? comments : [{ message: headline || rule, file: null, line: null }];
  return reported.map(({ message, file, line }) => ({ file: file ?? source, line, rule: ruleId, message, gates }));
}

/**
 * prosecheck has no `reads`, since it uses the network and has its own cache. It has no baseline, since a model words
 * the same finding differently each time.
 */
export const prosecheckAdapter: AdapterDefinition = {
  slot: 'review',
  description: 'Rules in plain English, judged by Claude Code',
  // It ships with checkride, so no pin and no PATH can choose another copy.
  program: { bin: process.execPath, ambient: true },
  subcommand: [path.join(packageRoot(), 'dist/prosecheck.js'), 'lint'],
  reportArgs: ({ args, base }) => [
    '--format',
    'json',
    ...(base === undefined || hasFlag(args, '--ref') ? [] : ['--ref', base]),
  ],
  dropFlags: ['--format=', '--output='],
  run: (context, argv) =>
    context.readOnly
      ? context.exec([...argv, '--last-run-write=0'], { env: { PROSECHECK_STATE_DIR: context.stateDir } })
      : context.exec(argv),
  output: { from: 'stdout', format: 'json' },
  findingExitCodes: [1, 2],
  parse({ text }) {
    const { overallStatus, results, dropped } = parseJson(text, Report);
    const doWarningsGate =
      overallStatus === 'fail' && dropped.length === 0 && results.every(({ status }) => status !== 'fail');
    const findings = results
      .filter(({ status }) => status !== 'pass')
      .flatMap((result) => findingsOf(result, result.status === 'fail' || doWarningsGate));
    const [first] = dropped;
    const others = dropped.length > 1 ? ` and ${dropped.length - 1} more` : '';
    return { findings, ...(first && { incomplete: `no verdict on "${first.rule}"${others}. ${first.reason}` }) };
  },
};
