import path from 'node:path';

import { valueAt } from '../../../lib/unknown.ts';
import { parseShell } from '../../shell.ts';
import type { TaskLine } from '../../task.ts';
import { projectPath, type Spend } from '../shared/files.ts';
import { isKnown, isPosixShell, knownEnv, listOf, recordOf, scalarText, unknownValue } from '../shared/values.ts';
import { actionCommand } from './actions.ts';
import { type Contexts, holds, interpolate, interpolateAll } from './expressions.ts';

export type Mapping = Readonly<Record<string, unknown>>;

/** What a step takes from the job, or the composite action, that holds it. */
export interface StepScope {
  readonly contexts: Contexts;
  /** As written, with its expressions. */
  readonly env: Mapping;
  /** What the job's steps have added to `$GITHUB_ENV` so far. Reading a step adds to it. */
  readonly exported: Record<string, string>;
  /** `defaults.run`. */
  readonly defaults: Mapping;
  /** Where the job checks the project out, from GitHub's workspace. */
  readonly checkout: string;
  /** The text of the job or action, in which a later step may read this one's outcome. */
  readonly siblings: string;
  readonly notRun: string | undefined;
  /** The local actions that lead to the step. */
  readonly callers: readonly string[];
  /** Reads a file of the project. `undefined` if it is missing. */
  readonly load: (file: string) => Mapping | undefined;
  readonly spend: Spend;
}

/** Why a job or step decides nothing about a pull request on Linux. `isRead` says that its outcome is used later. */
export function reasonNotToRun(item: Mapping, contexts: Contexts, isRead: boolean): string | undefined {
  if (holds(item.if ?? true, contexts) === false) return 'it does not run for a pull request on Linux';
  return !isRead && holds(item['continue-on-error'], contexts) ? 'CI lets it fail' : undefined;
}

export function withEnv(contexts: Contexts, env: unknown): Contexts {
  return { ...contexts, env: { ...recordOf(contexts.env), ...interpolateAll(recordOf(env), contexts) } };
}

/** The values of the inputs that an action or workflow declares. */
export function inputsOf(declared: unknown, given: unknown, contexts: Contexts): Record<string, unknown> {
  const defaults = Object.entries(recordOf(declared)).map(([name, input]) => [name, valueAt(input, 'default') ?? '']);
  return interpolateAll({ ...Object.fromEntries(defaults), ...recordOf(given) }, contexts);
}

function withGithub(contexts: Contexts, values: Mapping): Contexts {
  return { ...contexts, github: { ...recordOf(contexts.github), ...values } };
}

function asTexts(values: Mapping): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, scalarText(value) ?? '']));
}

/** A path in GitHub's workspace, as one from the project root. */
function inProject(place: string, { checkout }: StepScope): string | undefined {
  return isKnown(place) && !/^[/~]/.test(place)
    ? projectPath('.', path.posix.relative(`/a/${checkout}`, `/a/${place}`))
    : undefined;
}

/** `undefined` for an action that is not a composite one of the project. */
function compositeLines(uses: string, step: Mapping, scope: StepScope): TaskLine[] | undefined {
  const home = uses.startsWith('./') ? inProject(uses, scope) : undefined;
  if (home === undefined || scope.callers.includes(home)) return undefined;
  const action = scope.load(path.posix.join(home, 'action.yml')) ?? scope.load(path.posix.join(home, 'action.yaml'));
  const steps = valueAt(action, 'runs', 'steps');
  if (!Array.isArray(steps)) return undefined;
  const inputs = asTexts(inputsOf(action?.inputs, step.with, scope.contexts));
  const contexts = withGithub({ ...scope.contexts, inputs }, { action_path: `./${home}` });
  const inner = {
    ...scope,
    contexts,
    defaults: {},
    siblings: JSON.stringify(steps),
    callers: [...scope.callers, home],
  };
  return steps.flatMap((child) => linesOf(recordOf(child), inner));
}

const APPENDS_TO_ENV = /\s*(>>|\|\s*tee (-a|--append))\s*"?\$\{?GITHUB_ENV\}?"?$/;

/** The variables that a step's own `echo` commands add to `$GITHUB_ENV`. An unknown value keeps its `$`. */
function exportsOf({ text, env }: TaskLine): Record<string, string> {
  // The redirection of a group is not in the text of its commands.
  const spread = text.replaceAll(/^\s*\{\s([^]*?)\s\}(.*GITHUB_ENV.*)$/gm, (_, body: string, target: string) =>
    parseShell(body)
      .commands.map((command) => `\n${command.text}${target}`)
      .join(''),
  );
  const appends = parseShell(spread, env).commands.filter(
    (command) => command.text.startsWith('echo ') && APPENDS_TO_ENV.test(command.text),
  );
  return Object.fromEntries(
    appends.flatMap(({ parts: [echo] }) => {
      const [, name, value = ''] = /^(\w+)=(.*)$/.exec(echo?.words.slice(1).join(' ') ?? '') ?? [];
      return name === undefined ? [] : [[name, echo?.isOpaque ? unknownValue(name) : value]];
    }),
  );
}

export function linesOf(step: Mapping, outer: StepScope): TaskLine[] {
  const contexts = withEnv(withEnv(outer.contexts, outer.exported), step.env);
  const id = scalarText(step.id);
  const isRead =
    id !== undefined &&
    [`steps.${id}.outcome`, 'toJSON(steps)', 'steps.*.outcome'].some((text) => outer.siblings.includes(text));
  const scope = {
    ...outer,
    contexts,
    env: { ...outer.env, ...outer.exported, ...recordOf(step.env) },
    notRun: outer.notRun ?? reasonNotToRun(step, contexts, isRead),
  };
  const fill = (value: unknown): string => interpolate(scalarText(value) ?? '', contexts);
  const lineAt = (place: string, textIn: (directory: string) => string, reason?: string): TaskLine[] => {
    const directory = inProject(place, scope);
    const text = textIn(directory ?? '.').trim();
    scope.spend(text.length);
    const notRun =
      scope.notRun ??
      reason ??
      (directory === undefined ? 'it runs outside the project, or where only CI knows' : undefined);
    return text === '' ? [] : [{ text, directory, env: knownEnv(scope.env), name: scalarText(step.name), notRun }];
  };

  const uses = scalarText(step.uses);
  scope.spend(200);
  if (uses !== undefined) {
    const inlined = compositeLines(uses, step, scope);
    if (inlined) return inlined;
    const command = actionCommand(uses, asTexts(interpolateAll(recordOf(step.with), contexts)));
    if (command === 'none') return [];
    return command
      ? lineAt(command.directory || scope.checkout, () => command.text)
      : lineAt(scope.checkout, () => uses, 'it is a GitHub action');
  }
  const shell = fill(step.shell ?? scope.defaults.shell) || 'bash';
  const textIn = (directory: string): string => {
    const workspace = path.posix.relative(path.posix.join('/a', scope.checkout, directory), '/a') || '.';
    return interpolate(scalarText(step.run) ?? '', withGithub(contexts, { workspace }));
  };
  const lines = lineAt(
    fill(step['working-directory'] ?? scope.defaults['working-directory']),
    textIn,
    isPosixShell(shell) || !isKnown(shell) ? undefined : `its shell is ${shell}`,
  );
  for (const line of lines) if (scope.notRun === undefined) Object.assign(outer.exported, exportsOf(line));
  return lines;
}

/** Where a job checks out its own repository. */
export function checkoutOf(job: Mapping): string {
  const own = listOf(job.steps).find(
    (step) =>
      scalarText(valueAt(step, 'uses'))?.startsWith('actions/checkout@') && !valueAt(step, 'with', 'repository'),
  );
  const place = scalarText(valueAt(own, 'with', 'path')) ?? '.';
  return isKnown(place) ? place : '.';
}
