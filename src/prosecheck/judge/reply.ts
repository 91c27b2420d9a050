import type { ProcessResult } from '../../lib/process/process.ts';
import { oneLine, splitLines, truncate } from '../../lib/text.ts';
import { parsedJson, stringAt, stringsIn, valueAt } from '../../lib/unknown.ts';
import type { JudgeEvidence } from '../scope/grounds.ts';
import { evidenceIn } from './evidence.ts';
import type { MissingVerdict } from './verdict.ts';

/** What came of one call of Claude Code. */
export type Reply = { readonly costUsd?: number | undefined } & (
  | { readonly problem: MissingVerdict }
  | {
      readonly problem?: undefined;
      readonly output: unknown;
      readonly hasLostSubagent: boolean;
      readonly evidence: JudgeEvidence;
    }
);

const detailOf = (text: string): string => truncate(oneLine(text), 300);

function apiProblem(status: unknown, detail: string): MissingVerdict {
  if (status === 401 || status === 403) {
    const next = 'Run "claude" and sign in, or set ANTHROPIC_API_KEY.';
    return { kind: 'auth', message: `Authentication failed (${detail}). ${next}` };
  }
  if (status === 429) {
    const next = 'Wait, or lower "claudeCode.maxConcurrentAgents".';
    return { kind: 'rate-limit', message: `The API's rate limit was reached (${detail}). ${next}` };
  }
  return { kind: 'api', message: `The API failed (${detail}). Check the network and the model's name, and try again.` };
}

/** Explains a result that Claude Code marked as an error. */
function problemFromErrorResult(result: unknown): MissingVerdict {
  const detail = detailOf(stringAt(result, 'result') ?? stringsIn(valueAt(result, 'errors')).join(' '));
  const subtype = stringAt(result, 'subtype') ?? '';
  const status = stringAt(result, 'api_error') === 'no_credential' ? 401 : valueAt(result, 'api_error_status');
  if (status || stringAt(result, 'terminal_reason') === 'api_error') return apiProblem(status, detail);
  if (subtype === 'error_max_turns') {
    return { kind: 'skipped', message: 'The agent ran out of turns before a verdict. Raise "claudeCode.maxTurns".' };
  }
  return subtype.includes('structured_output')
    ? { kind: 'malformed', message: `The answer was malformed (${detail}).` }
    : { kind: 'client', message: `Claude Code failed (${detail}).` };
}

/** Explains why Claude Code ended without a usable result. */
function problemWithoutResult(
  { failure, exitCode, stderr }: ProcessResult,
  events: readonly unknown[],
): MissingVerdict {
  if (failure?.kind === 'start') {
    const next = 'Run "npm install --global @anthropic-ai/claude-code", or use --mode user-prompt.';
    return { kind: 'missing-client', message: `Claude Code is missing: ${failure.message}. ${next}` };
  }
  if (failure?.kind === 'timeout') {
    // Claude Code may have spent the time retrying a failed request, which is then the real cause.
    const status = valueAt(events.at(-1), 'error_status');
    if (typeof status === 'number') return apiProblem(status, `HTTP ${status}, until it ${failure.message}`);
    return { kind: 'timeout', message: `Claude Code ${failure.message}. Raise "timeout".` };
  }
  const how = failure?.message ?? `exited with ${exitCode} and no usable result`;
  const next = stderr.includes('unknown option') ? 'Run "claude update".' : 'Check that "claude -p hello" works.';
  return { kind: 'client', message: `Claude Code ${how}${stderr.trim() && ` (${detailOf(stderr)})`}. ${next}` };
}

/** Reads the client's `stream-json` output. */
export function replyFrom(run: ProcessResult, root: string): Reply {
  const events = splitLines(run.stdout).flatMap((line) => parsedJson(line) ?? []);
  const result = events.findLast((event) => stringAt(event, 'type') === 'result');
  const cost = valueAt(result, 'total_cost_usd');
  const costUsd = typeof cost === 'number' ? cost : undefined;
  if (valueAt(result, 'is_error')) return { costUsd, problem: problemFromErrorResult(result) };
  if (!result || run.exitCode !== 0) return { costUsd, problem: problemWithoutResult(run, events) };
  const output = valueAt(result, 'structured_output');
  if (output)
    return {
      costUsd,
      output,
      hasLostSubagent: Boolean(valueAt(result, 'subagent_stats', 'failed')),
      evidence: evidenceIn(events, root),
    };
  const said = detailOf(stringAt(result, 'result') ?? '');
  return { costUsd, problem: { kind: 'malformed', message: `The answer was malformed: only the text "${said}".` } };
}
