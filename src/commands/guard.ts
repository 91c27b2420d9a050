import { jsonText, plural } from '../lib/text.ts';
import { type Io, type IoOptions, isGitHubActions } from '../model/io.ts';
import type { Weakening } from '../model/weakening.ts';
import { findRoot } from '../project/root.ts';
import { describeWeakenings } from '../report/weakenings.ts';
import { type Command, JSON_FLAG } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';

export interface GuardOptions extends IoOptions {
  /** The work tree is compared with the merge base of `HEAD` and this ref. The default is the default branch. */
  readonly base?: string;
  readonly json?: boolean;
}

export type GuardResult = CommandResult<{ readonly weakenings: readonly Weakening[] }>;

const MAX_SHOWN_WEAKENINGS = 200;

async function printWeakenings(weakenings: readonly Weakening[], since: string, root: string, io: Io): Promise<void> {
  if (weakenings.length === 0) {
    io.stderr.write(`Nothing weakens the check since ${since}.\n`);
    return;
  }
  const { annotationLines, withoutCommands } = await import('../report/github/annotations.ts');
  const verdict = `${plural(weakenings.length, 'change weakens', 'changes weaken')} the check since ${since}. Undo each, or have a reviewer accept it.`;
  io.stderr.write(withoutCommands(`${describeWeakenings(weakenings, MAX_SHOWN_WEAKENINGS)}\n\n${verdict}\n`));
  if (!isGitHubActions(io.env)) return;
  const annotations = weakenings.map(({ kind, file, line, message }) => ({
    level: 'error' as const,
    title: `guard: ${kind}`,
    file,
    line,
    message,
  }));
  io.stderr.write(annotationLines(annotations, root));
}

/** Lists what makes the check easier to pass than it was at the base: exit 1 when anything does. */
export function runGuard(options: GuardOptions = {}): Promise<GuardResult> {
  return invoke(options, async (io) => {
    const [{ findBase }, { findWeakenings }] = await Promise.all([
      import('../lib/git/changes.ts'),
      import('../guard/guard.ts'),
    ]);
    const context = { cwd: findRoot(io.cwd), env: io.env, signal: io.signal };
    const base = await findBase(context, options.base ?? (io.env['CHECKRIDE_BASE'] || undefined));
    const weakenings = await findWeakenings(context, { tree: base.sha });
    await printWeakenings(weakenings, `${base.ref} (${base.sha.slice(0, 7)})`, context.cwd, io);
    if (options.json) io.stdout.write(jsonText({ ok: weakenings.length === 0, base, weakenings }));
    return { exitCode: weakenings.length === 0 ? 0 : 1, weakenings };
  });
}

export const command: Command<GuardOptions> = {
  about:
    'List what weakens the check since a base: baseline growth, checks or rules turned off, lower thresholds, new suppressions, lost tests, removed hooks. Exit 1 when there is any.',
  example: 'checkride guard --base origin/main',
  flags: {
    base: { type: 'string', value: 'ref', help: 'Compare with where HEAD left this ref (CHECKRIDE_BASE)' },
    json: JSON_FLAG,
  },
  run: runGuard,
};
