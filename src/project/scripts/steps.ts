import path from 'node:path';

import { UserError } from '../../model/errors.ts';
import { type Package, packageAt, selectMembers, type Workspace } from '../workspace.ts';
import { type Launch, launchOf } from './launchers.ts';
import { commandsIn, type ShellCommand } from './shell.ts';

export interface PackageScript {
  readonly owner: Package;
  readonly name: string;
}

/** One start of a tool, once every script that calls another is followed. */
export interface Step extends ShellCommand {
  /** Where it runs, from the top of the workspace. */
  readonly directory: string;
  /** The scripts that lead to it, the outermost first. */
  readonly via: readonly string[];
  /** The same scripts, each with its package. */
  readonly scripts: readonly PackageScript[];
  /** A task runner starts it, and may build first. */
  readonly hasGraph: boolean;
}

interface ScriptContext {
  readonly workspace: Workspace;
  readonly owner: Package;
  readonly directory: string;
  readonly env: Step['env'];
  readonly hasGraph: boolean;
  /** The scripts being followed, the outermost first. */
  readonly scripts: readonly PackageScript[];
  readonly budget: { left: number };
}

const MAX_COMMANDS = 20_000;

/** `node_modules/.bin/jest` is `jest`, and so is `node --flag node_modules/jest/bin/jest.js`. */
function withPlainProgramName({ env, words, opaque }: ShellCommand): ShellCommand {
  const entry = words[0] === 'node' ? words.findIndex((word, index) => index > 0 && !word.startsWith('-')) : 0;
  const name = /node_modules\/(?:.+\/)?\.?bin\/([\w-]+)(?:\.[cm]?js)?$/.exec(words[entry] ?? '')?.[1];
  if (name === undefined) return { env, words, opaque };
  const options = [env['NODE_OPTIONS'], ...words.slice(1, entry)].filter(Boolean).join(' ');
  return { env: options ? { ...env, NODE_OPTIONS: options } : env, words: [name, ...words.slice(entry + 1)], opaque };
}

function stepsOfLaunch(launch: Launch, command: ShellCommand, from: ScriptContext): Step[] {
  const owners = launch.members ? selectMembers(from.workspace, launch.members) : [from.owner];
  const hasGraph = from.hasGraph || launch.hasGraph === true;
  const env = { ...from.env, ...command.env };
  const scriptsOf = ({ manifest }: Package): string[] =>
    Object.keys(manifest.scripts).filter(launch.scripts ?? (() => false));
  const runsScripts = owners.some((owner) => scriptsOf(owner).length > 0);
  return owners.flatMap((owner) => {
    const context = { ...from, owner, env, hasGraph, directory: launch.members ? owner.directory : from.directory };
    if (runsScripts) return scriptsOf(owner).flatMap((name) => followScript(name, launch.args ?? [], context));
    return launch.command ? follow({ ...command, words: launch.command }, context) : [];
  });
}

function follow(command: ShellCommand, context: ScriptContext): Step[] {
  context.budget.left -= 1;
  if (context.budget.left < 0) {
    throw new UserError(
      `package.json: the script "${context.scripts[0]?.name}" starts more than ${MAX_COMMANDS} commands. Write checkride.config.json yourself, then run init again.`,
    );
  }
  const launch = command.opaque ? undefined : launchOf(command.words);
  const steps = launch ? stepsOfLaunch(launch, command, context) : [];
  if (steps.length > 0) return steps;
  const { directory, scripts, hasGraph } = context;
  const via = scripts.map(({ name }) => name);
  return [
    {
      ...withPlainProgramName({ ...command, env: { ...context.env, ...command.env } }),
      directory,
      via,
      scripts,
      hasGraph,
    },
  ];
}

function followText(name: string, args: readonly string[], from: ScriptContext): Step[] {
  const { owner, scripts } = from;
  // A script that calls itself would never end.
  if (scripts.some((open) => open.owner.directory === owner.directory && open.name === name)) return [];
  let context = { ...from, directory: owner.directory, scripts: [...scripts, { owner, name }] };
  const commands = commandsIn(from.owner.manifest.scripts[name] ?? '');
  return commands.flatMap((command, index) => {
    const [program, operand] = command.words;
    if (program !== 'cd' || operand === undefined || command.opaque) {
      return follow(
        index === commands.length - 1 ? { ...command, words: [...command.words, ...args] } : command,
        context,
      );
    }
    const directory = path.posix.join(context.directory, operand, '.');
    context = { ...context, directory, owner: packageAt(context.workspace, directory) ?? context.owner };
    return [];
  });
}

function followScript(name: string, args: readonly string[], context: ScriptContext): Step[] {
  return [
    ...followText(`pre${name}`, [], context),
    ...followText(name, args, context),
    ...followText(`post${name}`, [], context),
  ];
}

function startIn(workspace: Workspace, owner: Package): ScriptContext {
  const budget = { left: MAX_COMMANDS };
  return { workspace, owner, directory: owner.directory, env: {}, hasGraph: false, scripts: [], budget };
}

/** Lists everything that running a package's script would start. */
export function stepsOf(workspace: Workspace, owner: Package, script: string): Step[] {
  return followScript(script, [], startIn(workspace, owner));
}

/** Lists everything that a command would start at the top of a workspace. The command may be a package manager's. */
export function stepsOfCommand(workspace: Workspace, words: readonly string[]): Step[] {
  return follow({ env: {}, words, opaque: false }, startIn(workspace, workspace.top));
}
