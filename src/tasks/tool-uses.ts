import picomatch from 'picomatch';

import { hasFlag } from '../lib/process/arguments.ts';
import { type SlotName, SLOTS } from '../model/slots.ts';
import type { Adapter } from '../tools/adapter.ts';
import type { Tool } from '../tools/define-tool.ts';
import type { ScriptPlace, ScriptUsage } from '../tools/facets.ts';
import { findTool, PACKS, toolOf, TOOLS } from '../tools/registry.ts';
import { adjustableArgs } from '../tools/shared/arguments.ts';
import type { Step } from './step.ts';

/** A step that runs a known checker. */
export interface ToolUse {
  readonly slot: SlotName;
  readonly step: Step;
  /** A tool that runs as a custom check has no adapter. */
  readonly adapter?: Adapter;
  /** The arguments, without those that fix, emit or watch. With an adapter, only those that the config may set. */
  readonly args: readonly string[];
  /** Whether a custom check does the slot's whole job, and does not just add to it. */
  readonly fillsSlot?: boolean | undefined;
}

const WRITING_FLAGS = /^(--(fix|write|watch|cache|emitDeclarationOnly)(=.*)?|-[fw])$/;
const NON_CHECKING_FLAGS =
  /^(--(version|help|init|print-config|inspect-config|showConfig|stdin.*|clean|clearCache)|-h)$/;

/** Replaces each glob operand with the directory that it starts from. */
function withoutGlobs(args: readonly string[]): string[] {
  return args.map((arg, index) => {
    const { isGlob, base } = picomatch.scan(arg);
    const isOption = arg.startsWith('-') || /ignore|exclude|globs/.test(args[index - 1] ?? '');
    return isGlob && !isOption ? base || '.' : arg;
  });
}

/** Finds the tools whose program has this name. */
function toolsStartedAs(bin: string): Tool[] {
  const isProgram = ({ name, program }: Adapter): boolean => (typeof program === 'object' ? program.bin : name) === bin;
  return TOOLS.filter(
    ({ scripts, adapters }) => scripts && (scripts.alsoStartedAs === bin || adapters.some(isProgram)),
  );
}

function usesOfTool({ scripts, adapters }: Tool, step: Step): ToolUse[] {
  const written = step.words.slice(1);
  return adapters.flatMap((adapter) => {
    const { slot, subcommand: [subcommand] = [] } = adapter;
    const matchesSubcommand =
      subcommand === undefined || subcommand === written[0] || scripts?.impliesSubcommand?.test(written[0] ?? '');
    if (SLOTS[slot].optIn || !matchesSubcommand) return [];
    const adjustable = adjustableArgs(adapter, scripts?.takesNoGlobs ? withoutGlobs(written) : written);
    const args = scripts?.checkArgs ? scripts.checkArgs(adjustable, written, slot) : adjustable;
    return args ? [{ slot, step, adapter, args }] : [];
  });
}

/** These commands write nothing once `WRITING_FLAGS` are gone. */
function usesOfKnownCommand(step: Step): ToolUse[] {
  const [bin = '', ...written] = step.words;
  const { knownCommands = {} } = PACKS.ts;
  const known = Object.hasOwn(knownCommands, bin) ? knownCommands[bin] : undefined;
  if (!known || (known.subcommand !== undefined && written[0] !== known.subcommand)) return [];
  const args = written.filter((arg) => !WRITING_FLAGS.test(arg));
  const readOnly = known.readOnly === undefined || hasFlag(args, known.readOnly) ? [] : [known.readOnly];
  return [{ slot: known.slot, step, args: [...args, ...readOnly], fillsSlot: known.fillsSlot }];
}

export function isKnownProgram(bin: string): boolean {
  return toolsStartedAs(bin).length > 0;
}

/** Lists the checks that a step runs. One command may fill two slots, and a step that is not understood fills none. */
export function usesIn(step: Step): ToolUse[] {
  if (step.isOpaque || step.words.some((word) => NON_CHECKING_FLAGS.test(word))) return [];
  const tools = toolsStartedAs(step.words[0] ?? '');
  return tools.length > 0 ? tools.flatMap((tool) => usesOfTool(tool, step)) : usesOfKnownCommand(step);
}

export function scriptUsageOf({ adapter }: ToolUse): ScriptUsage | undefined {
  return adapter && toolOf(adapter).scripts;
}

/** The build that a compiler's step also is, if it writes one. Without an adapter, it runs as written. */
export function emittingUseIn(step: Step, place: ScriptPlace): ToolUse | undefined {
  const [bin = '', ...written] = step.words;
  const tool = toolsStartedAs(bin).find(({ scripts }) => scripts?.emits?.(written, place));
  const adapter = tool?.adapters.find(({ slot }) => slot === 'build');
  return tool && { slot: 'build', step, adapter, args: adapter ? adjustableArgs(adapter, written) : written };
}

/** Whether a tool, by its name in the config, runs a package script as it is written. */
export function runsScript(use: string | undefined): boolean {
  return findTool(use ?? '')?.adapters.some(({ scriptDirectories }) => scriptDirectories !== undefined) ?? false;
}
