import path from 'node:path';

import type { CustomEntry, SlotEntry } from '../config/schema.ts';
import { isInside, relativePath } from '../lib/fs/paths.ts';
import { shellLine } from '../lib/text.ts';
import { type FindingsFormat, mayHaveBaseline, REPORT_PLACEHOLDER } from '../model/findings-format.ts';
import type { PlannedCheck, Reads } from '../model/plan.ts';
import type { MissingProgram, ProgramSpec, ResolvedProgram } from '../model/program.ts';
import { DEFAULT_TIMEOUT_SECONDS, isSlot, SLOTS } from '../model/slots.ts';
import type { PinContext } from '../toolchain/pin.ts';
import { resolveProgram } from '../toolchain/resolve.ts';
import { virtualEnvPin } from '../toolchain/uv-lock.ts';
import { type Invocation, resolveField } from '../tools/adapter.ts';
import { toolOf } from '../tools/registry.ts';
import { withNamedPaths } from '../tools/shared/config-paths.ts';
import { argsOf, type Choice } from './choose.ts';
import { findMarker } from './detect.ts';
import { type ChosenCheck, isOnRequest } from './outline.ts';

export interface CheckContext extends ChosenCheck {
  readonly pins: PinContext;
  /** The config's timeout for every check, in seconds. */
  readonly timeout: number | undefined;
}

async function programsFor(
  specs: readonly ProgramSpec[],
  pins: PinContext,
): Promise<Pick<PlannedCheck, 'programs' | 'missing'>> {
  const found = await Promise.all(specs.map((spec) => resolveProgram(spec, pins)));
  return {
    programs: found.filter((program) => 'command' in program),
    missing: found.find((program) => 'missing' in program),
  };
}

/**
 * Applies the config's `cache` and `inputs`. The user writes `inputs` from `cwd`, and the plan holds them from the
 * root.
 */
function readsFor({ cache, inputs }: SlotEntry, own: Reads | undefined, cwd: string): Reads | undefined {
  if (cache === false || !own) return undefined;
  const fromRoot = (glob: string): string =>
    glob.replace(/^(!?)(.*)$/s, (_, not: string, rest: string) => not + path.posix.join(cwd, rest));
  return inputs ? { ...own, inputs: inputs.map(fromRoot) } : own;
}

function baseCheck({ name, key, target, scope, choice, timeout, directory, needs }: CheckContext): PlannedCheck {
  const entry: SlotEntry = choice.kind === 'empty' ? {} : choice.entry;
  const adapter = choice.kind === 'adapter' ? choice.adapter : undefined;
  const slotName = isSlot(key) ? key : (adapter?.slot ?? entry.slot);
  const slot = slotName && SLOTS[slotName];
  return {
    name,
    description: adapter?.description ?? slot?.description ?? key,
    slot: slotName,
    target,
    adapter: adapter?.name ?? null,
    origin: choice.origin,
    note: entry.note,
    cwd: directory,
    needs: needs.length > 0 ? needs : undefined,
    order: entry.order ?? resolveField(adapter?.order, scope) ?? (slot ? (slot.order ?? 'any') : 'last'),
    timeout: entry.timeout ?? slot?.timeout ?? timeout ?? DEFAULT_TIMEOUT_SECONDS,
    onRequest: isOnRequest({ key, choice }) || undefined,
    programs: [],
    args: [],
    env: entry.env,
    fixArgs: entry.fixArgs,
    changedArgs: entry.changedArgs,
  };
}

function findingsFormatOf({ findings, args = [] }: CustomEntry): FindingsFormat | undefined {
  const options = typeof findings === 'string' ? { format: findings } : findings;
  const namesReport = args.some((arg) => arg.includes(REPORT_PLACEHOLDER));
  return options && namesReport ? { ...options, file: REPORT_PLACEHOLDER } : options;
}

/** Whether an argument is a file of the check's target, or one that its `cwd` leads to outside that. */
function namesFile(arg: string, { scope, pins }: CheckContext): boolean {
  const file = path.join(pins.cwd, arg);
  if (path.isAbsolute(arg)) return false;
  if (isInside(scope.cwd, file)) return scope.files.includes(relativePath(scope.cwd, file));
  return !isInside(scope.cwd, pins.cwd) && isInside(scope.root, file) && scope.source.isFile(file);
}

/** Finds a custom check's program. With `venv`, the project's Python environment comes first and is put on `PATH`. */
async function customPrograms(
  { command, venv }: CustomEntry,
  pins: PinContext,
): Promise<Pick<PlannedCheck, 'programs' | 'missing'>> {
  const spec: ProgramSpec = { bin: command, mise: [command], ambient: true };
  const inVenv = (bin: string): Promise<ResolvedProgram | MissingProgram | undefined> =>
    virtualEnvPin({ bin, python: bin }, { ...pins, requirePins: false });
  const [own, python] = venv ? await Promise.all([inVenv(command), inVenv('python')]) : [];
  if (own && 'command' in own) return { programs: [own] };
  const usual = await programsFor([spec], pins);
  // Otherwise a Python environment comes last, so that it does not change which `python` a check runs.
  const found = usual.missing ? await programsFor([{ ...spec, python: command }], pins) : usual;
  return python && 'command' in python && !found.missing ? { programs: [...found.programs, python] } : found;
}

async function customCheck(context: CheckContext, choice: Extract<Choice, { kind: 'custom' }>): Promise<PlannedCheck> {
  const { command, args = [], description, detect, skipExitCode, inputs } = choice.entry;
  const base = baseCheck(context);
  const findings = findingsFormatOf(choice.entry);
  const check = {
    ...base,
    description: description ?? shellLine([command, ...args]),
    args,
    skipExitCode,
    findings,
    baselinable: mayHaveBaseline({ ...base, findings }) || undefined,
  };
  if (detect && findMarker(detect, context.scope) === undefined)
    return { ...check, skip: `found none of ${detect.join(', ')}` };
  // A script that the command names is always an input, even if `inputs` leaves it out.
  const scripts = args.map((arg) => path.posix.normalize(arg)).filter((arg) => inputs && namesFile(arg, context));
  return {
    ...check,
    ...(await customPrograms(choice.entry, context.pins)),
    reads: readsFor(
      { ...choice.entry, inputs: inputs && [...inputs, ...scripts] },
      { kind: 'code', observed: true },
      check.cwd,
    ),
  };
}

async function adapterCheck(
  context: CheckContext,
  choice: Extract<Choice, { kind: 'adapter' }>,
): Promise<PlannedCheck> {
  const { adapter, entry, pack, detectedBy } = choice;
  const { scope } = context;
  const check = { ...baseCheck(context), pack, detectedBy };
  const skip = adapter.unavailable?.(scope);
  if (skip !== undefined) return { ...check, skip };

  const specs = [
    ...(adapter.program ? [resolveField(adapter.program, scope)] : []),
    ...resolveField(adapter.alsoUses ?? [], scope),
  ];
  const found = await programsFor(specs, context.pins);
  const args = argsOf(adapter, entry, scope);
  const exclusive = resolveField(adapter.exclusive, scope);
  const invocation: Invocation = { ...scope, args, version: found.programs[0]?.version };
  const declaredReads = readsFor(entry, resolveField(adapter.reads, invocation), check.cwd);
  // A config may name more files that the tool reads. The other packs learn of those from their toolchains.
  const mayNamePaths =
    declaredReads &&
    !declaredReads.inputs &&
    !declaredReads.observed &&
    adapter.program &&
    (pack === 'ts' || pack === 'repo') &&
    !context.pins.staticOnly;
  const reads = mayNamePaths ? withNamedPaths(declaredReads, toolOf(adapter).config, invocation) : declaredReads;
  return {
    ...check,
    ...found,
    args,
    fixArgs: entry.fixArgs ?? resolveField(adapter.fixArgs, invocation),
    exclusive: exclusive && `${exclusive} in ${check.cwd}`,
    ...(typeof reads === 'string' ? { uncached: reads } : { reads }),
    advice: adapter.advice,
    baselinable: adapter.baseline,
    perFile: adapter.perFile && true,
    splits: adapter.splitting?.applies(invocation),
  };
}

/** Turns a choice into a check of the plan, with the programs that it will start. */
export async function planCheck(context: CheckContext): Promise<PlannedCheck> {
  const { choice } = context;
  if (choice.kind === 'empty') return { ...baseCheck(context), skip: choice.reason, skipCode: choice.reasonCode };
  return choice.kind === 'custom' ? customCheck(context, choice) : adapterCheck(context, choice);
}
