import picomatch from 'picomatch';

import { flagValue, hasFlag } from '../../lib/process/arguments.ts';
import type { SlotName } from '../../model/slots.ts';
import type { Step } from '../../project/scripts/steps.ts';
import type { Adapter } from '../../tools/adapter.ts';
import { PACKS } from '../../tools/registry.ts';
import { adjustableArgs } from '../../tools/shared/arguments.ts';
import { withoutSwitches } from '../../tools/ts/tsc/run.ts';

/** A step that is known to be a check. */
export interface Use {
  readonly slot: SlotName;
  readonly step: Step;
  /** Absent for a tool that runs as a custom check. */
  readonly adapter?: Adapter;
  /** Less those that fix, emit or watch. For an adapter, the adjustable ones. */
  readonly args: readonly string[];
  /** A custom check that does the slot's whole job, as opposed to adding to it. */
  readonly fillsSlot?: boolean | undefined;
}

interface OtherTool {
  readonly slot: SlotName;
  readonly subcommand?: string;
  /** The flag that keeps it from writing. */
  readonly readOnly?: string;
  readonly fillsSlot?: true;
}

/** Tools with no adapter, which write nothing once `WRITING_FLAGS` are gone. */
const OTHER_TOOLS: Readonly<Record<string, OtherTool>> = {
  'vue-tsc': { slot: 'types', readOnly: '--noEmit', fillsSlot: true },
  tsgo: { slot: 'types', readOnly: '--noEmit', fillsSlot: true },
  'svelte-check': { slot: 'types', fillsSlot: true },
  tsd: { slot: 'types' },
  xo: { slot: 'lint', fillsSlot: true },
  standard: { slot: 'lint', fillsSlot: true },
  'ts-standard': { slot: 'lint', fillsSlot: true },
  next: { slot: 'lint', subcommand: 'lint', readOnly: '--no-cache', fillsSlot: true },
  stylelint: { slot: 'lint' },
  oxfmt: { slot: 'format', readOnly: '--check', fillsSlot: true },
  markdownlint: { slot: 'docs', fillsSlot: true },
};

const WRITING_FLAGS = /^(--(fix|write|watch|cache|emitDeclarationOnly)(=.*)?|-[fw])$/;
const SLOTS_OF_SCRIPTS: ReadonlySet<SlotName> = new Set([
  'types',
  'format',
  'lint',
  'struct',
  'dead',
  'docs',
  'spell',
  'test',
]);
const NO_CHECK = /^(--(version|help|init|print-config|inspect-config|showConfig|stdin.*|clean|clearCache)|-h)$/;

/** What a tool may be given in place of its adapter's subcommand, by `bin`. */
const MEANS_SUBCOMMAND: Readonly<Record<string, RegExp>> = {
  biome: /^(check|ci)$/,
  cspell: /^(?!(trace|check|suggestions|link|init|dictionaries)$)/,
  fallow: /^(-|$)/,
  vitest: /^(?!(bench|related|list|init|typecheck)$)/,
};

/** Flags of `biome check` that `biome format` refuses. */
const NOT_FOR_BIOME_FORMAT = [
  '--only=',
  '--skip=',
  '--enforce-assist=',
  '--linter-enabled=',
  '--assist-enabled=',
  '--organize-imports-enabled=',
];

/** These leave globs to the shell. A list of today's matches would miss tomorrow's, so they get the glob's directory. */
const TAKES_NO_GLOBS: ReadonlySet<string> = new Set(['biome', 'oxlint', 'ast-grep', 'rumdl']);

function withoutGlobs(args: readonly string[]): string[] {
  return args.map((arg, index) => {
    const { isGlob, base } = picomatch.scan(arg);
    return isGlob && !arg.startsWith('-') && !/ignore|exclude|globs/.test(args[index - 1] ?? '') ? base || '.' : arg;
  });
}

function argsFor(adapter: Adapter, written: readonly string[]): string[] | undefined {
  const args = adjustableArgs(adapter, TAKES_NO_GLOBS.has(adapter.name) ? withoutGlobs(written) : written);
  // With no operand, it is there for a commit hook to hand files to.
  if (adapter.name === 'prettier' && args.every((arg) => arg.startsWith('-'))) return undefined;
  if (adapter.name === 'tsc') return withoutSwitches(args, '--noEmit', '--pretty');
  if (adapter.name !== 'biome' || !/^(check|ci)$/.test(args[0] ?? '')) return args;
  const half = adapter.slot === 'lint' ? '--linter-enabled' : '--formatter-enabled';
  if (flagValue(written, half) === 'false') return undefined;
  return adapter.slot === 'lint'
    ? args
    : adjustableArgs({ ...adapter, dropFlags: NOT_FOR_BIOME_FORMAT }, args.slice(1));
}

function adapterUses(step: Step): Use[] {
  const [bin = '', ...written] = step.words;
  return [...PACKS.ts.adapters, ...PACKS.repo.adapters].flatMap((adapter) => {
    const { slot, program: tool, subcommand: [subcommand] = [] } = adapter;
    const isTool =
      SLOTS_OF_SCRIPTS.has(slot) && (typeof tool === 'object' ? tool.bin : adapter.name) === bin && bin !== 'script';
    const isMeant =
      subcommand === undefined || subcommand === written[0] || MEANS_SUBCOMMAND[bin]?.test(written[0] ?? '');
    const args = tool && isTool && isMeant ? argsFor(adapter, written) : undefined;
    return args ? [{ slot, step, adapter, args }] : [];
  });
}

function otherUses(step: Step): Use[] {
  const [bin = '', ...written] = step.words;
  const tool = Object.hasOwn(OTHER_TOOLS, bin) ? OTHER_TOOLS[bin] : undefined;
  if (!tool || (tool.subcommand !== undefined && written[0] !== tool.subcommand)) return [];
  const args = written.filter((arg) => !WRITING_FLAGS.test(arg));
  const readOnly = tool.readOnly === undefined || hasFlag(args, tool.readOnly) ? [] : [tool.readOnly];
  return [{ slot: tool.slot, step, args: [...args, ...readOnly], fillsSlot: tool.fillsSlot }];
}

/** The checks that a step is. `biome check` is two, and a step that is not understood is none. */
export function usesIn(step: Step): Use[] {
  const isOutside = step.directory.startsWith('..') || step.directory.startsWith('/');
  if (step.opaque || isOutside || step.words.some((word) => NO_CHECK.test(word))) return [];
  return [...adapterUses(step), ...otherUses(step)];
}

/** Whether the step, as written, changes the sources. */
export function isFixing({ step }: Use): boolean {
  return step.words.some((word) => /^(--(fix|write|apply).*|-w)$/.test(word));
}
