import type { GitContext } from '../lib/git/git.ts';
import { plural } from '../lib/text.ts';
import { explainError } from '../model/errors.ts';
import type { Finding } from '../model/finding.ts';
import { BASELINE_FILE } from '../model/names.ts';
import type { Outcome } from '../model/plan.ts';
import { type Baseline, NO_BASELINE } from './entry.ts';
import { DamagedBaseline, parseBaseline } from './format.ts';
import { byFile } from './matching/located-findings.ts';
import { type GrownEntry, pairFindings } from './matching/match.ts';
import { Memo } from './memo.ts';
import { progressOf, ratcheted, type RatchetProgress, wasSavedSince } from './ratchet.ts';
import { debtOf, isAccountedFor } from './record.ts';
import { readBaselineText, RECOVER_ADVICE } from './store.ts';
import { convertKeys, convertLeftoverKeys } from './version-1.ts';

interface LoadedBaseline {
  readonly baseline: Baseline;
  readonly text: string | undefined;
  /** What is wrong with the file, if it is damaged and so masks nothing. */
  readonly damage?: string;
}

async function load(root: string): Promise<LoadedBaseline> {
  const text = readBaselineText(root);
  try {
    return { baseline: text === undefined ? NO_BASELINE : await parseBaseline(text), text };
  } catch (error) {
    if (error instanceof DamagedBaseline) return { baseline: NO_BASELINE, text, damage: error.message };
    throw error;
  }
}

/** The findings that fail their check, each with the form in which to report it. */
type NewFindings = ReadonlyMap<Finding, Finding>;

const asReported = (findings: readonly Finding[]): NewFindings => new Map(findings.map((one) => [one, one]));

/** Adds to the message what the entry allowed. `baseline` may record this finding, so its identity must not change. */
function withGrowth({ located: { finding }, growth }: GrownEntry): [Finding, Finding] {
  const { message, stableMessage = message } = finding;
  return [finding, { ...finding, stableMessage, message: message.replace(/$/m, () => ` (${growth})`) }];
}

/**
 * Applies the baseline during one run: it masks each check's findings as the check finishes, and ratchets at the end.
 */
export class BaselineSession {
  readonly #context: GitContext;
  readonly #memo: Memo;
  readonly #progress = new Map<string, RatchetProgress>();
  /** Each check's failing findings, and when its tool started. */
  readonly #reported = new Map<string, { debt: readonly Finding[]; startedAt: number }>();
  #loading: Promise<LoadedBaseline> | undefined;

  private constructor(context: GitContext, stateDir: string) {
    this.#context = context;
    this.#memo = new Memo(context.cwd, stateDir);
  }

  /** `cwd` is the project root. This throws for a file that a newer build wrote, before any check runs. */
  static async open(context: GitContext, stateDir: string): Promise<BaselineSession> {
    const session = new BaselineSession(context, stateDir);
    await session.#primeMemo();
    return session;
  }

  /** Moves grandfathered findings to `baselined`. The check passes when no other finding fails it. */
  async mask(outcome: Outcome): Promise<Outcome> {
    if (!isAccountedFor(outcome)) return outcome;
    const debt = debtOf(outcome);
    const hasEntries = this.#memo.sizeOf(outcome.check.name) !== 0;
    const newFindings = hasEntries ? await this.#newFindings(outcome, debt) : asReported(debt);
    const baselined = newFindings.size === 0 ? debt : debt.filter((finding) => !newFindings.has(finding));
    // A failure that no finding explains must stay a failure.
    const isExplained = outcome.findings.some(({ gates }) => gates);
    return {
      ...outcome,
      status: isExplained && newFindings.size === 0 ? 'passed' : outcome.status,
      findings: outcome.findings
        .filter((finding) => !finding.gates || newFindings.has(finding))
        .map((finding) => newFindings.get(finding) ?? finding),
      ...(baselined.length > 0 ? { baselined } : {}),
    };
  }

  /** Ratchets the file if `mayRatchet`, and returns the lines to print under the report. */
  async close(outcomes: readonly Outcome[], mayRatchet: boolean): Promise<string[]> {
    this.#memo.save();
    const damage = (await this.#loading)?.damage;
    if (damage !== undefined) return [`warning: ${damage} It masks nothing. ${RECOVER_ADVICE}`];
    const isRed = outcomes.some(({ status }) => status === 'failed');
    const debtLines = outcomes.flatMap((outcome) => this.#debtLine(outcome, isRed));
    return [...debtLines, ...(mayRatchet ? await this.#ratchet() : [])];
  }

  async #primeMemo(): Promise<void> {
    if (this.#memo.knowsBaseline) return;
    const { baseline, damage } = await this.#load();
    if (damage === undefined) this.#memo.learn(baseline);
  }

  #load(): Promise<LoadedBaseline> {
    return (this.#loading ??= load(this.#context.cwd));
  }

  /** Returns the findings that no entry holds. Files that the memo knows to match exactly ("settled") are not read. */
  async #newFindings(outcome: Outcome, debt: readonly Finding[]): Promise<NewFindings> {
    const { name } = outcome.check;
    const startedAt = Date.now() - (outcome.cached ? 0 : outcome.durationMs);
    this.#reported.set(name, { debt, startedAt });
    const files = [...byFile(debt)].map(([file, findings]) => {
      const signature = this.#memo.signatureOf(file, findings);
      return { file, findings, signature, isSettled: this.#memo.isSettled(name, signature) };
    });
    if (debt.length === this.#memo.sizeOf(name) && files.every(({ isSettled }) => isSettled)) return new Map();

    const settled = new Set(files.flatMap(({ file, isSettled }) => (isSettled ? [file] : [])));
    const entries = ((await this.#load()).baseline.get(name) ?? []).filter(({ file }) => !settled.has(file));
    const unsettledDebt = debt.filter(({ file }) => !settled.has(file ?? ''));
    const match = convertLeftoverKeys(await pairFindings(this.#context, entries, unsettledDebt));
    const progress = progressOf(this.#context.cwd, match, { startedAt, isUnknownTool: outcome.check.adapter === null });
    if (!outcome.narrowed) {
      this.#progress.set(name, progress);
      const signatures = files.flatMap(({ file, signature }) =>
        signature && !progress.unsettled.has(file) ? [signature] : [],
      );
      this.#memo.settle(name, signatures);
    }
    return new Map([...asReported(match.newFindings.map(({ finding }) => finding)), ...match.grown.map(withGrowth)]);
  }

  #debtLine({ check, baselined = [] }: Outcome, isRed: boolean): string[] {
    const fixed = this.#progress.get(check.name)?.fixed ?? 0;
    if (fixed === 0 && (!isRed || baselined.length === 0)) return [];
    const andFixed = fixed > 0 ? `, and ${fixed} fixed` : '';
    return [`baseline: ${check.name} has ${plural(baselined.length, 'old finding')}${andFixed}.`];
  }

  /** The check's failing findings, except in files that were saved after its tool started. */
  #upToDateDebt(check: string): Finding[] {
    const { debt = [], startedAt = 0 } = this.#reported.get(check) ?? {};
    return [...byFile(debt)].flatMap(([file, findings]) =>
      wasSavedSince(this.#context.cwd, file, startedAt) ? [] : findings,
    );
  }

  async #ratchet(): Promise<string[]> {
    if (![...this.#progress.values()].some(({ isWorthWriting }) => isWorthWriting)) return [];
    const { baseline, text } = await this.#load();
    const [{ baselineCreation }, { writeCreation }] = await Promise.all([
      import('./save.ts'),
      import('../project/writer.ts'),
    ]);
    const next = await convertKeys(this.#context, ratcheted(baseline, this.#progress), (check) =>
      this.#upToDateDebt(check),
    );
    try {
      writeCreation(baselineCreation(this.#context.cwd, next, text));
      return [`baseline: updated ${BASELINE_FILE}. Commit it with your change.`];
    } catch (error) {
      return [`warning: could not update ${BASELINE_FILE}. ${explainError(error)}`];
    }
  }
}
