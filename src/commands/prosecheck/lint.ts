import { DISPATCH_SHAPES, FORMATS, JUDGES } from '../../prosecheck/choices.ts';
import type { LintOptions } from '../../prosecheck/lint.ts';
import type { LintReport } from '../../prosecheck/report/report.ts';
import type { Command } from '../command.ts';
import type { CommandResult } from '../invoke.ts';
import { ENVIRONMENT_FLAG, invokeProsecheck } from './shared.ts';

export type ProsecheckLintOptions = LintOptions;
export type ProsecheckReport = LintReport;
export type ProsecheckLintResult = CommandResult<{ readonly report: ProsecheckReport }>;

/** Has an agent judge each rule whose scope or text changed. */
export function runProsecheckLint(options: ProsecheckLintOptions = {}): Promise<ProsecheckLintResult> {
  return invokeProsecheck(options, async (io) => (await import('../../prosecheck/lint.ts')).lint(options, io));
}

export const command: Command<ProsecheckLintOptions> = {
  about: 'Have an agent judge each rule whose scope or text changed. A rule without a verdict fails the run.',
  example: 'prosecheck lint\nprosecheck lint --format sarif --output prosecheck.sarif',
  flags: {
    environment: ENVIRONMENT_FLAG,
    mode: {
      type: 'string',
      value: 'mode',
      choices: JUDGES,
      help: 'Who judges: Claude Code, or an agent you paste a prompt to',
    },
    format: { type: 'string', value: 'format', choices: FORMATS, help: 'The report; json and sarif go to stdout' },
    output: { type: 'string', value: 'file', help: 'Write the report to this file' },
    ref: { type: 'string', value: 'ref', help: 'Measure changes from the merge base with this, not with baseBranch' },
    rules: { type: 'list', value: 'rules', help: 'Look at only these rules, by id or name' },
    rulesAllowMissing: { type: 'switch', help: 'Only warn of a name in --rules that no rule has' },
    timeout: { type: 'number', value: 'seconds', help: 'The time to judge one rule; 0 is no limit' },
    warnAsError: { type: 'switch', help: 'Fail on a warning' },
    lastRunRead: { type: 'switch', help: 'Reuse the passes in .prosecheck/last-user-run; 0 reuses no pass at all' },
    lastRunWrite: { type: 'switch', help: 'Record this run in .prosecheck/last-user-run' },
    hashCheck: { type: 'boolean', help: 'Call no model: pass only if the recorded run saw this content' },
    claudeToRuleShape: {
      type: 'string',
      value: 'shape',
      choices: DISPATCH_SHAPES,
      help: 'How rules are shared among agents',
    },
    maxTurns: { type: 'number', value: 'count', help: 'The most turns in one call' },
    maxConcurrentAgents: { type: 'number', value: 'count', help: 'The most agents that judge at once' },
    retryDropped: { type: 'switch', help: 'Ask again about a rule that got no verdict' },
  },
  async refused({ output }, io) {
    (await import('../../report/report-file.ts')).discardReportFile(output, io.cwd);
  },
  run: runProsecheckLint,
};
