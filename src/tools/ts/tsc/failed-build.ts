// A build that fails only on tsc's type errors has still written its output, so those errors can be grandfathered.
// Only the run can tell, since that takes the scripts and the tsconfigs. It lists the errors at the end of the artifact.
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';

import { splitLines } from '../../../lib/text.ts';
import { UserError } from '../../../model/errors.ts';
import type { AdapterDefinition, ParseInput, RunContext, ToolOutput, ToolReport } from '../../adapter.ts';
import { wholeLines } from '../../shared/parsing.ts';
import { typeScriptVersion } from '../shared/installed.ts';
import { parseTsc, parseTypeErrors } from './adapter.ts';
import { emitsDespiteErrors } from './emit.ts';
import { hasCrashed } from './run.ts';

export interface FailedTask {
  /** Absolute. */
  readonly cwd: string;
  /** Shell commands, each of which runs if the one before it passed. */
  readonly steps: readonly string[];
  readonly output: string;
}

const HEADING = 'Type errors that did not stop the build: ';

const SCRIPT_CALL = /^(?:(?:npm|pnpm|yarn|bun) run|pnpm|yarn|node --run) ([\w:.-]+)$/;
const TSC_CALL = /^(?:(?:npx|pnpm(?: exec)?|yarn) )?tsc((?: +[\w./@=,-]+)*)$/;
/** A step that may print the same errors and so keep the last one from running, or that changes the directory. */
const MISLEADING_STEP = /\b(tsc|tspc|tsgo|tsup|tshy|cd|pushd|run|run-[sp]|npm-run-all2?|concurrently|make|turbo|nx)\b/;

export const stepsOfCommand = (command: string): string[] => command.split('&&').map((step) => step.trim());

/** The steps of a package script, with those of its hooks and of the scripts that it calls. */
export function stepsOfScript(scripts: Readonly<Record<string, string>>, name: string): string[] {
  const { [name]: own, ...others } = scripts;
  if (own === undefined) return [];
  const steps = stepsOfCommand(own).flatMap((step) => {
    const called = SCRIPT_CALL.exec(step)?.[1] ?? '';
    return Object.hasOwn(others, called) ? stepsOfScript(others, called) : step;
  });
  return [...stepsOfScript(others, `pre${name}`), ...steps, ...stepsOfScript(others, `post${name}`)];
}

/** The arguments of the tsc that is the last of the steps, if any type error that they print must be its own. */
// fallow-ignore-next-line unused-export -- fallow does not read a folder named build
export function finalTsc(steps: readonly string[]): string[] | undefined {
  const args = TSC_CALL.exec(steps.at(-1) ?? '')?.[1];
  return steps.slice(0, -1).some((step) => MISLEADING_STEP.test(step)) ? undefined : args?.split(' ').filter(Boolean);
}

/** The errors that a call of tsc in `cwd` printed, with paths from the check's directory, if they are all that went wrong. */
export function typeErrorsOf(args: readonly string[], cwd: string, output: string, context: RunContext): string[] {
  const plain = stripVTControlCharacters(output);
  const lines = splitLines(plain)
    .map((line) => line.replace(/^(\S.*?):(\d+):(\d+) - (?=error TS)/, '$1($2,$3): '))
    .filter((line) => /^(\S.*?\(\d+,\d+\): )?error TS\d+: /.test(line));
  const { incomplete } = parseTsc({ text: lines.map((line) => `${line}\n`).join(''), args });
  const version = typeScriptVersion({ ...context, cwd }, 'typescript');
  if (incomplete !== undefined || hasCrashed(plain) || !emitsDespiteErrors(args, cwd, version)) return [];
  return lines.map((line) =>
    line.replace(/^.+?(?=\(\d+,\d+\): error)/, (file) => path.relative(context.cwd, path.resolve(cwd, file))),
  );
}

export function listTypeErrors(errors: readonly string[], context: RunContext): void {
  const distinct = [...new Set(errors)];
  if (distinct.length > 0) context.print(`\n${[HEADING + distinct.length, ...distinct].join('\n')}\n`);
}

/** The type errors of the failed tasks. There are none unless each of them failed on nothing else. */
export function errorsOfTasks(tasks: readonly FailedTask[], context: RunContext): string[] {
  const errors = tasks.map(({ cwd, steps, output }) => {
    const args = finalTsc(steps);
    return args ? typeErrorsOf(args, cwd, output, context) : [];
  });
  return errors.every((each) => each.length > 0) ? errors.flat() : [];
}

/** Runs the tool, and both adds its output to the artifact and hands it back. */
// fallow-ignore-next-line unused-export -- fallow does not read a folder named build
export async function captureAndPrint(context: RunContext, argv: readonly string[]): Promise<ToolOutput> {
  const output = await context.capture(argv);
  // The errors come last, since a report shows the end of the artifact.
  context.print(output.stderr + output.stdout);
  return output;
}

export function captureBuild(context: RunContext, argv: readonly string[]): Promise<ToolOutput> {
  if (context.readOnly)
    throw new UserError("a build writes its output, and a reviewer's run may write nothing in the repository");
  return captureAndPrint(context, argv);
}

function parse(input: ParseInput): ToolReport {
  const { text, exitCode } = input;
  if (exitCode === 0) return { findings: [] };
  const start = text.lastIndexOf(`\n${HEADING}`);
  if (start < 0) return { findings: [], incomplete: `exited with code ${exitCode}` };
  const [count, ...errors] = wholeLines(text.slice(start + HEADING.length + 1));
  const report = parseTypeErrors({ ...input, text: errors.map((line) => `${line}\n`).join(''), args: [] });
  if (report.findings.length !== Number(count)) throw new Error('its list of type errors is cut short');
  return report;
}

/** What every adapter that builds has in common. */
// fallow-ignore-next-line unused-export -- fallow does not read a folder named build
export const BUILD = {
  slot: 'build',
  output: { from: 'stdout', format: 'text' },
  findingExitCodes: [1, 2],
  parse,
  baseline: true,
} satisfies Partial<AdapterDefinition>;

/** For a build that other checks need. Only the config asks for one. */
export const PREREQUISITE = {
  ...BUILD,
  detect: { files: [] },
  secondary: true,
  order: 'any',
} satisfies Partial<AdapterDefinition>;
