// Compares what a repository's tasks run today with what its config checks.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import { DISK } from '../lib/fs/file-source.ts';
import { ancestorsOf } from '../lib/fs/paths.ts';
import { stringAt, valueAt } from '../lib/unknown.ts';
import { CONFIG_FILE } from '../model/names.ts';
import { isSlot } from '../model/slots.ts';
import { argsOf } from '../plan/choose.ts';
import { type ChosenCheck, isConfigured, isOnRequest, outlinePlan, type PlanOutline } from '../plan/outline.ts';
import { followCheck } from '../plan/tasks-of-check.ts';
import { TaskCatalogue } from '../tasks/catalogue.ts';
import { CHANGES_THE_WORLD, INSTALLS } from '../tasks/hazards.ts';
import { keyOf, type Step, stepsIn } from '../tasks/step.ts';
import type { ToolUse } from '../tasks/tool-uses.ts';
import { toolOf } from '../tools/registry.ts';
import { useOf } from './candidate.ts';
import type { FoundCommand } from './commands.ts';
import { reaches } from './deduplicate.ts';
import { type DetectedSetup, detectSetup } from './detect-setup.ts';
import type { FoundCheck } from './found-check.ts';
import { mergeArgs } from './merge-uses.ts';
import type { Repository } from './projects.ts';
import { type AdoptionRecord, readRecord, recordKeyOf } from './record.ts';

export interface Drift {
  readonly setup: DetectedSetup;
  readonly outline: PlanOutline;
  readonly record: AdoptionRecord | undefined;
  /** The checks that are new, and whose work no check of the config does. */
  readonly missing: readonly FoundCheck[];
  /** The commands that are new, and that no check of the config runs. */
  readonly gained: readonly FoundCommand[];
  /** The commands that are new and must not run, but that a check reaches through a script that it runs as written. */
  readonly unsafe: readonly FoundCommand[];
  /** The check of the config that does a found one's work. */
  readonly counterpartOf: (check: FoundCheck) => ChosenCheck | undefined;
}

/** The text of each file that `init` generated, as its manifest holds it. */
type GeneratedFiles = Readonly<Record<string, string>>;

const directoryOf = ({ candidate, target }: FoundCheck): string => candidate?.directory ?? target?.root ?? '.';

/** Knows which check of a config runs a command. */
class CommandCoverage {
  readonly #byDirectory: ReadonlyMap<string, readonly ChosenCheck[]>;
  readonly #byCommand: ReadonlyMap<string, ChosenCheck>;
  readonly #catalogue: TaskCatalogue;

  constructor(checks: readonly ChosenCheck[], catalogue: TaskCatalogue) {
    const switchedOn = checks.filter((check) => isConfigured(check.choice) || !isOnRequest(check));
    const commands = switchedOn.flatMap((check) =>
      followCheck(check, catalogue)
        .flatMap(stepsIn)
        .map((step) => [keyOf(step), check] as const),
    );
    this.#byDirectory = Map.groupBy(switchedOn, ({ directory }) => directory);
    this.#byCommand = new Map(commands);
    this.#catalogue = catalogue;
  }

  in(directory: string): readonly ChosenCheck[] {
    return this.#byDirectory.get(directory) ?? [];
  }

  ofCommand(key: string): ChosenCheck | undefined {
    return this.#byCommand.get(key);
  }

  /** The checks that start the same tool in the directory, or above it and reach it. */
  ofTool({ adapter }: Pick<ToolUse, 'adapter'>, directory: string): ChosenCheck[] {
    return ancestorsOf(directory)
      .flatMap((each) => this.in(each))
      .filter(({ choice, scope, directory: from }) => {
        if (choice.kind !== 'adapter' || choice.adapter !== adapter) return false;
        const args = argsOf(adapter, choice.entry, scope);
        return from === directory || reaches({ adapter, args }, from, directory, this.#catalogue);
      });
  }
}

/** Without a record, nothing tells the user's arguments from outdated ones, so those of a check of the same name stand. */
function counterpartIn(coverage: CommandCoverage, check: FoundCheck, hasRecord: boolean): ChosenCheck | undefined {
  const { candidate, adapter, name, entry } = check;
  const use = candidate && useOf(candidate);
  const coversArgs = ({ choice, scope, key, directory }: ChosenCheck): boolean => {
    if (!use || choice.kind !== 'adapter' || directory !== directoryOf(check) || (key === name && !hasRecord))
      return true;
    const own = argsOf(choice.adapter, choice.entry, scope);
    const found = argsOf(choice.adapter, typeof entry === 'object' ? entry : {}, scope);
    return mergeArgs(own, found, toolOf(choice.adapter).scripts) === own;
  };
  const byTool = adapter && coverage.ofTool({ adapter }, directoryOf(check)).find(coversArgs);
  const isSameCommand = ({ choice }: ChosenCheck): boolean =>
    choice.kind === 'custom' &&
    choice.entry.command === stringAt(entry, 'command') &&
    isDeepStrictEqual(choice.entry.args, valueAt(entry, 'args'));
  const runners = candidate?.steps.map((step) => coverage.ofCommand(keyOf(step))) ?? [];
  return (
    byTool ??
    coverage.in(directoryOf(check)).find(isSameCommand) ??
    (runners.includes(undefined) ? undefined : runners[0])
  );
}

/** Whether the user has turned the check or its slot off, or has given its slot to another tool. */
function isDeclined(check: FoundCheck, coverage: CommandCoverage, record: AdoptionRecord | undefined): boolean {
  const isOff = ({ key, choice, language }: ChosenCheck): boolean => {
    const isOurs = record?.checks[recordKeyOf({ ...check, name: key })] === false;
    const isHere = language === (check.target?.pack ?? language) && (key === check.name || key === check.slot);
    return isHere && choice.kind === 'empty' && choice.origin === 'config' && !isOurs;
  };
  const here = coverage.in(check.target?.root ?? '.');
  const isTaken =
    !check.candidate &&
    isSlot(check.name) &&
    here.some(({ key, choice }) => key === check.name && isConfigured(choice));
  return here.some(isOff) || isTaken;
}

/** Whether `init` itself wrote the step, as a script that it chose to leave out of the checks. */
function wasGenerated({ route }: Step, generated: GeneratedFiles | undefined): boolean {
  const { file = '', lines = [] } = route.at(-1) ?? {};
  return lines.every(({ text }) => generated?.[file]?.includes(JSON.stringify(text)));
}

/**
 * Finds what the scripts and CI have gained. A project that `init` generated has the checks that it was meant to have,
 * so there only a command that the user added counts, and no build.
 */
export async function findDrift(repository: Repository, generated?: GeneratedFiles): Promise<Drift> {
  const isGenerated = generated !== undefined;
  const { root, files, env } = repository;
  const outline = await outlinePlan({
    paths: { root, configFile: path.join(root, CONFIG_FILE) },
    source: DISK,
    files,
    env,
  });
  const coverage = new CommandCoverage(outline.checks, new TaskCatalogue({ root, files, source: DISK }));
  const hasOwnCheck = (use: ToolUse): boolean =>
    coverage.ofTool(use, use.step.directory).some(({ choice }) => isConfigured(choice));
  const setup = await detectSetup(repository, hasOwnCheck);
  const record = readRecord(root);
  const seen = new Set(record?.commands);
  const counterpartOf = (check: FoundCheck): ChosenCheck | undefined =>
    counterpartIn(coverage, check, record !== undefined);
  const isNew = (check: FoundCheck): boolean => {
    const { candidate } = check;
    if (isGenerated && (!candidate || candidate.role === 'build' || candidate.role === 'fallback')) return false;
    return candidate
      ? candidate.steps.some((step) => !seen.has(keyOf(step)) && !wasGenerated(step, generated))
      : !(recordKeyOf(check) in { ...record?.checks });
  };
  const missing = setup.checks.filter(
    (check) => !check.isPlaceholder && isNew(check) && !counterpartOf(check) && !isDeclined(check, coverage, record),
  );
  const lost = new Set(
    missing.flatMap(
      ({ candidate }) => candidate?.steps.filter((step) => !coverage.ofCommand(keyOf(step))).map(keyOf) ?? [],
    ),
  );
  const isSetAside = ({ way, reason }: FoundCommand): boolean =>
    way === 'not-run' && reason !== INSTALLS && record !== undefined && !isGenerated;
  const gained = [...setup.commands].flatMap(([key, command]) =>
    !seen.has(key) && (lost.has(key) || (isSetAside(command) && !coverage.ofCommand(key))) ? command : [],
  );
  const unsafe = [...setup.commands].flatMap(([key, command]) => {
    const check = coverage.ofCommand(key);
    const isUnsafe = command.way === 'not-run' && CHANGES_THE_WORLD.has(command.reason ?? '');
    return check && isUnsafe && !seen.has(key) ? { ...command, checks: [check.key] } : [];
  });
  return { setup, outline, record, missing, gained, unsafe, counterpartOf };
}

export function describeUnsafe({ command, file, checks, reason }: FoundCommand): string {
  return `${file}: the check ${checks.join()} now runs "${command}", though ${reason}`;
}
