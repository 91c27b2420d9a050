import { plural, truncate } from '../../lib/text.ts';
import { BASELINE_FILE, CONFIG_FILE } from '../../model/names.ts';
import type { Weakening } from '../../model/weakening.ts';
import { describeWeakenings } from '../../report/weakenings.ts';
import type { StopAnswer } from '../clients/client.ts';
import { GATE_PREFIX } from '../names.ts';
import type { GateFindings } from './evaluate.ts';
import type { GateVerdict, Turn } from './turn.ts';

const MAX_BLOCKS_ON_ONE_TREE = 3;
const MAX_BLOCKS_IN_A_TURN = 10;

/** Claude Code puts anything longer than 10,000 characters in a file, and shows the agent only its start. */
const MAX_MESSAGE_LENGTH = 9500;
const SHOWN_WEAKENINGS = 10;

export interface StopDecision extends StopAnswer {
  readonly verdict: GateVerdict;
}

/** Without its line, which moves as the agent edits. */
export function keyOf(weakening: Weakening): string {
  return `${weakening.kind} ${weakening.file} ${weakening.message}`;
}

function message(...paragraphs: readonly (string | false | undefined)[]): string {
  return truncate(`${GATE_PREFIX} ${paragraphs.filter(Boolean).join('\n\n')}`, MAX_MESSAGE_LENGTH);
}

function verdictOf({ check, weakenings }: GateFindings): GateVerdict {
  if (check !== 'green') return check;
  if (weakenings.some(({ kind }) => kind === 'baseline')) return 'red';
  return weakenings.length > 0 ? 'weakened' : 'green';
}

function headline({ check, failed }: GateFindings, verdict: GateVerdict): string {
  if (check === 'red')
    return `the check is red (${truncate(failed.join(', '), 200)}). Fix the findings below, then finish again.`;
  if (check === 'could-not-run')
    return 'could not run, so this work is unchecked. Mend the cause below and finish again, or tell the user if you cannot.';
  return verdict === 'red'
    ? 'the check passes, but the baseline grew.'
    : 'the check passes, but this turn weakened it.';
}

function lettingGo({ check, failed, detail }: GateFindings, blocks: number): string {
  const after = `The agent was let go after ${plural(blocks, 'block')}.`;
  if (check === 'could-not-run') return `still could not run, so this work is unchecked. ${after}\n${detail}`;
  return `the check is still red (${check === 'red' ? failed.join(', ') : 'the baseline grew'}). ${after}`;
}

/** The gate's policy. `repeats` counts the blocks so far on this same tree. */
export function decideStop(judgement: GateFindings, { blocks, repeats, asked }: Turn): StopDecision {
  const { weakenings, narrowing } = judgement;
  const verdict = verdictOf(judgement);
  const narrowed = narrowing && `This was not the full check: "gate" in ${CONFIG_FILE} narrows it (${narrowing}).`;
  const weakened =
    weakenings.length > 0 &&
    `this turn weakened the check. Review:\n${describeWeakenings(weakenings, SHOWN_WEAKENINGS)}`;
  if (verdict === 'green') return narrowed ? { verdict, notice: message(`passed. ${narrowed}`) } : { verdict };

  const growth = weakenings.filter(({ kind }) => kind === 'baseline');
  const fresh = weakenings.filter((each) => each.kind !== 'baseline' && !asked.includes(keyOf(each)));
  const left = Math.min(MAX_BLOCKS_ON_ONE_TREE - repeats, MAX_BLOCKS_IN_A_TURN - blocks);
  if (verdict === 'weakened' && (fresh.length === 0 || left <= 0))
    return { verdict, notice: message(weakened, narrowed) };
  if (left <= 0)
    return { verdict, notice: message(lettingGo(judgement, blocks), weakened && `Also, ${weakened}`, narrowed) };

  const block = message(
    headline(judgement, verdict),
    // Not every client can show the user a notice, so the agent is asked to pass it on.
    left === 1 &&
      verdict !== 'weakened' &&
      'If you cannot mend this, tell the user plainly that the check does not pass.',
    narrowed,
    growth.length > 0 &&
      `Take these new entries out of ${BASELINE_FILE}, and fix what they hide:\n${describeWeakenings(growth, SHOWN_WEAKENINGS)}`,
    fresh.length > 0 &&
      `Undo each of these, or explain to the user why it is right:\n${describeWeakenings(fresh, SHOWN_WEAKENINGS)}`,
    judgement.detail,
  );
  return { verdict, block };
}
