import path from 'node:path';

import { UserError } from '../../model/errors.ts';
import { type Package, packageAt, selectMembers, type Workspace } from '../workspace.ts';
import { type Launch, launchOf } from './launchers.ts';
import { commandsIn, type ShellCommand } from './shell.ts';

/** One start of a tool, once every script that calls another is followed. */
export interface Step extends ShellCommand {
  /** Where it runs, from the top of the workspace. */
  readonly directory: string;
  /** The scripts that lead to it, the outermost first. */
  readonly via: readonly string[];
  /** A task runner starts it, and may build first. */
  readonly hasGraph: boolean;
}

interface ScriptContext {
  readonly workspace: Workspace;
  readonly owner: Package;
  readonly directory: string;
  readonly env: Step['env'];
  readonly via: readonly string[];
  readonly hasGraph: boolean;
  /** The scripts being followed, so that one which calls itself ends. */
  readonly open: readonly string[];
  readonly budget: { left: number };
}

const MAX_COMMANDS = 20_000;

/** `node_modules/.bin/jest` is `jest`, and so is `node --flag node_modules/jest/bin/jest.js`. */
function byName({ env, words, opaque }: ShellCommand): ShellCommand {
  const entry = words[0] === 'node' ? words.findIndex((word, index) => index > 0 && !word.startsWith('-')) : 0;
  const name = /node_modules\/(?:.+\/)?\.?bin\/([\w-]+)(?:\.[cm]?js)?$/.exec(words[entry] ?? '')?.[1];
  if (name === undefined) return { env, words, opaque };
  const options = [env['NODE_OPTIONS'], ...words.slice(1, entry)].filter(Boolean).join(' ');
  return { env: options ? { ...env, NODE_OPTIONS: options } : env, words: [name, ...words.slice(entry + 1)], opaque };
}

function launched(launch: Launch, command: ShellCommand, from: ScriptContext): Step[] {
  const owners = launch.members ? selectMembers(from.workspace, launch.members) : [from.owner];
  const hasGraph = from.hasGraph || launch.hasGraph === true;
  const env = { ...from.env, ...command.env };
  const scriptsOf = ({ manifest }: Package): string[] =>
    Object.keys(manifest.scripts).filter(launch.scripts ?? (() => false));
  const runsScripts = owners.some((owner) => scriptsOf(owner).length > 0);
  return owners.flatMap((owner) => {
    const place = { ...from, owner, env, hasGraph, directory: launch.members ? owner.directory : from.directory };
    if (runsScripts) return scriptsOf(owner).flatMap((name) => followScript(name, launch.args ?? [], place));
    return launch.command ? follow({ ...command, words: launch.command }, place) : [];
  });
}

function follow(command: ShellCommand, place: ScriptContext): Step[] {
  place.budget.left -= 1;
  if (place.budget.left < 0) {
    throw new UserError(
      `package.json: the script "${place.via[0]}" starts more than ${MAX_COMMANDS} commands. Write checkride.config.json yourself, then run init again.`,
    );
  }
  const launch = command.opaque ? undefined : launchOf(command.words);
  const steps = launch ? launched(launch, command, place) : [];
  if (steps.length > 0) return steps;
  const { directory, via, hasGraph } = place;
  return [{ ...byName({ ...command, env: { ...place.env, ...command.env } }), directory, via, hasGraph }];
}

function followText(name: string, args: readonly string[], from: ScriptContext): Step[] {
  const id = `${from.owner.directory}\0${name}`;
  if (from.open.includes(id)) return [];
  let place = { ...from, directory: from.owner.directory, via: [...from.via, name], open: [...from.open, id] };
  const commands = commandsIn(from.owner.manifest.scripts[name] ?? '');
  return commands.flatMap((command, index) => {
    const [program, operand] = command.words;
    if (program !== 'cd' || operand === undefined || command.opaque) {
      return follow(
        index === commands.length - 1 ? { ...command, words: [...command.words, ...args] } : command,
        place,
      );
    }
    const directory = path.posix.join(place.directory, operand, '.');
    place = { ...place, directory, owner: packageAt(place.workspace, directory) ?? place.owner };
    return [];
  });
}

function followScript(name: string, args: readonly string[], place: ScriptContext): Step[] {
  return [
    ...followText(`pre${name}`, [], place),
    ...followText(name, args, place),
    ...followText(`post${name}`, [], place),
  ];
}

/** Everything that running a package's script would start. */
export function stepsOf(workspace: Workspace, owner: Package, script: string): Step[] {
  const start = { workspace, owner, directory: owner.directory, env: {}, via: [], hasGraph: false, open: [] };
  return followScript(script, [], { ...start, budget: { left: MAX_COMMANDS } });
}
