import { plural, truncate } from '../../lib/text.ts';
import { BASELINE_FILE, CONFIG_FILE } from '../../model/names.ts';
import type { Weakening } from '../../model/weakening.ts';
import { describeWeakenings, firstLines } from '../../report/weakenings.ts';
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

/** Identifies a weakening from one stop to the next. It leaves out the line number, which moves as the agent edits. */
export function weakeningKeyOf(weakening: Weakening): string {
  return `${weakening.kind} ${weakening.file} ${weakening.message}`;
}

function gateMessage(...paragraphs: readonly (string | false | undefined)[]): string {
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

function describeGivingUp({ check, failed, detail }: GateFindings, blocks: number): string {
  const after = `The agent was let go after ${plural(blocks, 'block')}.`;
  if (check === 'could-not-run') return `still could not run, so this work is unchecked. ${after}\n${detail}`;
  return `the check is still red (${check === 'red' ? failed.join(', ') : 'the baseline grew'}). ${after}`;
}

/** Decides whether the agent may stop. It caps the blocks, so that an agent that is stuck does not loop for ever. */
export function decideStop(
  findings: GateFindings,
  { blocks, repeats, asked }: Turn,
  maxBlocks: number = Infinity,
): StopDecision {
  const { weakenings, narrowing, editedTests = [] } = findings;
  const verdict = verdictOf(findings);
  const narrowingNote = narrowing && `This was not the full check: "gate" in ${CONFIG_FILE} narrows it (${narrowing}).`;
  const weakeningNote =
    weakenings.length > 0 &&
    `this turn weakened the check. Review:\n${describeWeakenings(weakenings, SHOWN_WEAKENINGS)}`;
  const editedNote =
    editedTests.length > 0 &&
    `These tests failed, and passed after only tests were edited:\n${firstLines(editedTests, SHOWN_WEAKENINGS)}`;
  const notes = [narrowingNote, editedNote].filter(Boolean).join('\n\n');
  if (verdict === 'green') return notes ? { verdict, notice: gateMessage(`passed. ${notes}`) } : { verdict };

  const baselineGrowth = weakenings.filter(({ kind }) => kind === 'baseline');
  const notYetAsked = weakenings.filter((each) => each.kind !== 'baseline' && !asked.includes(weakeningKeyOf(each)));
  const blocksLeft = Math.min(MAX_BLOCKS_ON_ONE_TREE - repeats, Math.min(MAX_BLOCKS_IN_A_TURN, maxBlocks) - blocks);
  if (verdict === 'weakened' && (notYetAsked.length === 0 || blocksLeft <= 0))
    return { verdict, notice: gateMessage(weakeningNote, notes) };
  if (blocksLeft <= 0)
    return {
      verdict,
      notice: gateMessage(describeGivingUp(findings, blocks), weakeningNote && `Also, ${weakeningNote}`, notes),
    };

  // Not every client can show the user a notice, so the last block asks the agent to pass the failure on.
  const isLastBlockOnFailure = blocksLeft === 1 && verdict !== 'weakened';
  const block = gateMessage(
    headline(findings, verdict),
    isLastBlockOnFailure && 'If you cannot mend this, tell the user plainly that the check does not pass.',
    narrowingNote,
    baselineGrowth.length > 0 &&
      `Take these new entries out of ${BASELINE_FILE}, and fix what they hide:\n${describeWeakenings(baselineGrowth, SHOWN_WEAKENINGS)}`,
    notYetAsked.length > 0 &&
      `Undo each of these, or explain to the user why it is right:\n${describeWeakenings(notYetAsked, SHOWN_WEAKENINGS)}`,
    findings.detail,
  );
  return { verdict, block };
}
