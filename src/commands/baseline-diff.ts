import type { BaselineChanges } from '../baseline/compare.ts';
import { jsonText } from '../lib/text.ts';
import type { IoOptions } from '../model/io.ts';
import { findRoot } from '../project/root.ts';
import { type Command, JSON_FLAG, optionalRef } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';

export interface BaselineDiffOptions extends IoOptions {
  /** The default is `HEAD`. */
  readonly ref?: string;
  readonly json?: boolean;
  readonly failOnAdded?: boolean;
}

export type BaselineDiffResult = CommandResult<BaselineChanges & { readonly ref: string; readonly sha: string }>;

/** Compares the working tree's baseline with a commit's. It runs no check and writes nothing. */
export function runBaselineDiff(options: BaselineDiffOptions = {}): Promise<BaselineDiffResult> {
  return invoke(options, async (io) => {
    const { baselineAtRef, readBaselineText, parseOrThrow } = await import('../baseline/store.ts');
    const { compareBaselines } = await import('../baseline/compare.ts');
    const { describeChanges } = await import('../baseline/describe.ts');
    const { ref = 'HEAD' } = options;
    const context = { cwd: findRoot(io.cwd), env: io.env, signal: io.signal };
    const current = await parseOrThrow(readBaselineText(context.cwd));
    const { sha, baseline = new Map() } = await baselineAtRef(context, ref);
    const report = { ref, sha, ...(await compareBaselines(context, baseline, current)) };
    if (options.json) io.stdout.write(jsonText(report));
    else io.stderr.write(describeChanges(report, Infinity));
    return { exitCode: options.failOnAdded && report.added.length > 0 ? 1 : 0, ...report };
  });
}

export const command: Command<BaselineDiffOptions> = {
  operands: '[ref]',
  about:
    'List the entries that the baseline gained and lost since a commit, HEAD by default.\nAn entry that followed an edit or a rename is neither.',
  example: 'checkride baseline diff origin/main --fail-on-added',
  flags: { json: JSON_FLAG, failOnAdded: { type: 'boolean', help: 'Exit 1 when an entry was added' } },
  words: (words) => ({ ref: optionalRef(words, 'baseline diff') }),
  run: runBaselineDiff,
};
