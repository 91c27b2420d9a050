import path from 'node:path';

import { oneLine, plural } from '../lib/text.ts';
import type { Finding } from '../model/finding.ts';
import type { Outcome } from '../model/plan.ts';
import { SLOT_NAMES, type SlotName } from '../model/slots.ts';
import { failureLines, findingLine, someOf } from './terminal/failures.ts';
import { briefOutput } from './terminal/test-output.ts';

/** One thing to fix. */
export interface Cause {
  /** `setup` is a tool that is missing, crashed or timed out; `code` is a fault that a check found. */
  readonly kind: 'setup' | 'code';
  readonly check: string;
  /** The finding to start with, if the check has any. */
  readonly finding: Finding | null;
  /** That finding on one line, or why the check failed. */
  readonly message: string;
  /** How many findings the check has. */
  readonly findings: number;
  /** The other failed checks that probably pass once this is fixed. */
  readonly explains: readonly string[];
  /** The check's raw output, from the output directory. */
  readonly output_file: string | null;
}

/** These compile or run the code, so they fail when it is broken. */
const NEEDS_WORKING_CODE: ReadonlySet<SlotName | undefined> = new Set([
  'test',
  'build',
  'mutation',
  'smoke',
  'snippets',
]);
const NEEDS_A_BUILD: ReadonlySet<SlotName | undefined> = new Set(['publint', 'attw', 'pack', 'smoke', 'snippets-dist']);
/** Formatting is last, since it breaks nothing and any other fix may undo it. */
const SLOTS_BY_PRIORITY: readonly SlotName[] = [
  'types',
  'build',
  'test',
  ...SLOT_NAMES.filter((slot) => slot !== 'format'),
  'format',
];

const isSetupFailure = ({ exitCode, reasonCode, findings }: Outcome): boolean =>
  exitCode === -1 || (findings.length === 0 && reasonCode === 'crashed');

/**
 * Orders failures for fixing, the lowest first. A tool that never started is -1. A crash or a timeout may be the code's
 * doing, so it comes after the faults that are known.
 */
function rankOf(outcome: Outcome): number {
  const { check, exitCode, outputFile } = outcome;
  if (exitCode === -1 && outputFile === null) return -1;
  const bySlot = check.slot ? SLOTS_BY_PRIORITY.indexOf(check.slot) : SLOTS_BY_PRIORITY.length;
  return isSetupFailure(outcome) ? bySlot + SLOTS_BY_PRIORITY.length : bySlot;
}

const namesIn = ({ message }: Finding): string[] =>
  [...message.matchAll(/['"`]([\w./@-]{2,})['"`]/g)].flatMap(([, name]) => name ?? []);

/** A module is named with and without its directory and its extension. */
const stemOf = (name: string): string => path.posix.parse(name).name;

/** Picks the finding whose file the most other checks mention, and of those the one whose message recurs most. */
function leadingFinding({ findings }: Outcome, others: readonly Outcome[]): Finding | undefined {
  const repeats = Map.groupBy(findings, ({ message }) => message);
  const mentions = new Map(
    [...new Set(findings.map(({ file }) => file))].map((file) => [
      file,
      others.filter((other) => other.findings.some((each) => each.file === file)).length,
    ]),
  );
  const scoreOf = ({ file, message }: Finding): number =>
    (mentions.get(file) ?? 0) * findings.length + (repeats.get(message)?.length ?? 0);
  return findings.reduce<Finding | undefined>(
    (best, each) => (best && scoreOf(best) >= scoreOf(each) ? best : each),
    undefined,
  );
}

/** Whether all that a check reports points at what the cause's check found. */
function repeatsFindingsOf(cause: Outcome, effect: Outcome): boolean {
  const locations = new Set(cause.findings.map(({ file, line }) => `${file}:${line}`));
  const files = new Set(cause.findings.map(({ file }) => file));
  const names = new Set(cause.findings.flatMap(namesIn).map(stemOf));
  const isRepeat = (finding: Finding): boolean =>
    locations.has(`${finding.file}:${finding.line}`) ||
    // A tool that stopped early could not read the file.
    (effect.reason !== undefined && files.has(finding.file)) ||
    (effect.check.slot === 'dead' &&
      [finding.file ?? '', ...finding.message.split(/[\s:]+/)].some((word) => names.has(stemOf(word))));
  if (effect.findings.length > 0) return effect.findings.every(isRepeat);
  return [...files].some((file) => file && `${effect.reason}${effect.excerpt}`.includes(path.posix.basename(file)));
}

function explains(cause: Outcome, effect: Outcome): boolean {
  if (rankOf(cause) < 0 || rankOf(effect) < 0) {
    return cause.install !== undefined && cause.install === effect.install;
  }
  const { slot, target, pack } = cause.check;
  if (slot === 'format') return false;
  if (target === effect.check.target && !isSetupFailure(cause)) {
    // The analysers of a compiled language stop where its compiler does.
    const needsCompiler =
      (pack === 'go' || pack === 'rust') && effect.check.pack === pack && effect.reason !== undefined;
    if (slot === 'types' && (NEEDS_WORKING_CODE.has(effect.check.slot) || needsCompiler)) return true;
    if (slot === 'build' && NEEDS_A_BUILD.has(effect.check.slot)) return true;
    if (slot === 'test' && effect.check.slot === 'mutation') return true;
  }
  return (slot === 'types' || cause.reason !== undefined) && repeatsFindingsOf(cause, effect);
}

/** Groups failed checks by what probably made them fail, the one to fix first at the front. */
export function findCauses(failures: readonly Outcome[]): Cause[] {
  const blocked = Map.groupBy(failures, ({ blockedBy }) => blockedBy);
  const blockedBy = ({ check }: Outcome): Outcome[] => blocked.get(check.name) ?? [];
  const blocks = (outcome: Outcome): number => Math.sign(blockedBy(outcome).length);
  const waiting = new Set(blocked.get(undefined)?.toSorted((a, b) => blocks(b) - blocks(a) || rankOf(a) - rankOf(b)));
  const causes: Cause[] = [];
  for (const cause of waiting) {
    waiting.delete(cause);
    const effects = [...waiting].filter((effect) => explains(cause, effect));
    // What follows from an effect follows from its cause.
    const indirectEffects = [...waiting].filter(
      (other) => !effects.includes(other) && effects.some((effect) => explains(effect, other)),
    );
    const explained = [...effects, ...indirectEffects];
    for (const effect of explained) waiting.delete(effect);
    const finding = leadingFinding(cause, effects) ?? null;
    const lastLines = cause.findings.length === 0 ? failureLines(cause).lines.slice(-3) : [];
    causes.push({
      kind: isSetupFailure(cause) ? 'setup' : 'code',
      check: cause.check.name,
      finding,
      message: finding ? findingLine(finding) : [oneLine(cause.reason ?? 'it failed'), ...lastLines].join('\n'),
      findings: cause.findings.length,
      explains: [...explained, ...[cause, ...explained].flatMap(blockedBy)].map(({ check }) => check.name),
      output_file: cause.outputFile,
    });
  }
  return causes;
}

/** Formats the causes for the terminal. `outDir` is as the reader should type it. */
export function describeCauses(causes: readonly Cause[], outDir: string): string[] {
  return causes.flatMap(
    ({ kind, check, message, finding, findings, explains: effects, output_file: output }, index) => {
      const heading = index === 0 ? 'Likely root cause' : '\nAlso failing on its own';
      const outputLabel = findings > 1 ? `${plural(findings - 1, 'more finding')} in` : 'Raw output:';
      return [
        `${heading}: ${check}${kind === 'setup' ? ', which could not do its job' : ''}`,
        ...message.split('\n').map((line) => `  ${line}`),
        ...briefOutput(finding?.test?.output ?? '').map((line) => `    ${line}`),
        ...(effects.length > 0 ? [`  It probably also fails: ${someOf(effects)}`] : []),
        ...(output === null ? [] : [`  ${outputLabel} ${path.join(outDir, output)}`]),
      ];
    },
  );
}
