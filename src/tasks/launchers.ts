import path from 'node:path';

import { matcher } from '../lib/fs/globs.ts';
import { splitArgs } from '../lib/process/operands.ts';
import { PACKAGE_MANAGERS } from '../model/slots.ts';

/** What a package manager or a task runner was asked to start. */
export interface Launch {
  /** Each selects scripts, which run in this order. */
  readonly scripts?: readonly ((name: string) => boolean)[];
  /** The command that it runs where no script is selected. */
  readonly command?: readonly string[];
  /** The arguments that are added to each script. */
  readonly args?: readonly string[];
  /** Filters on the workspace's members, where it runs in those. An empty list is all of them. */
  readonly members?: readonly string[];
  /** Shell text that it runs besides. */
  readonly lines?: readonly string[];
}

const FILTERS = /^(--filter|-F|--workspace|--scope|--include|--projects|--dir|-C|--prefix|--cwd)$/;
const TAKES_VALUE = /^(--(reporter|loglevel|workspace-concurrency|jobs|exclude|package)|-j)$/;
const ALL_MEMBERS = /^(-r|--recursive|--workspaces|-ws|workspaces)$/;
const VERBS = /^(run|run-script|exec|x|foreach|--)$/;
/** A package manager's own commands, which hide a script of the same name. */
const OWN_COMMANDS =
  /^(i|install|ci|add|remove|update|upgrade|link|publish|pack|audit|dlx|version|config|cache|store|dedupe|outdated|ls|why|deploy|rebuild|set)$/;

const named =
  (wanted: string) =>
  (name: string): boolean =>
    name === wanted;

/** npm-run-all's patterns treat `:` as a glob treats `/`. */
function matching(pattern: string): (name: string) => boolean {
  const matches = matcher([pattern.replaceAll(':', '/')]);
  return (name) => matches(name.replaceAll(':', '/'));
}

/** pnpm takes a regular expression between slashes for every script that it matches. */
function scriptSelector(word: string): (name: string) => boolean {
  const source = /^\/(.+)\/$/.exec(word)?.[1];
  try {
    const pattern = source === undefined ? undefined : new RegExp(source);
    return pattern ? (name) => pattern.test(name) : named(word);
  } catch {
    return named(word);
  }
}

function byPackageManager(manager: string, args: readonly string[]): Launch | undefined {
  const rest = [...args];
  const plain: string[] = [];
  let members: string[] | undefined;
  let runsBinary = false;
  // npm reads its own flags up to `--`; the others, up to the script's name.
  const readsOn = (): boolean => plain.length === 0 || (manager === 'npm' && !runsBinary && rest[0] !== '--');
  while (rest.length > 0 && readsOn()) {
    const word = rest.shift() ?? '';
    const [flag = '', inline] = word.split(/=(.*)/s);
    const isFilter = FILTERS.test(flag) || word === 'workspace' || (manager === 'npm' && flag === '-w');
    if (isFilter) members = [...(members ?? []), inline ?? rest.shift() ?? ''];
    else if (ALL_MEMBERS.test(word)) members ??= [];
    else if (TAKES_VALUE.test(word)) rest.shift();
    else if (word === 'exec' || word === 'x') runsBinary = true;
    else if (!word.startsWith('-') && !VERBS.test(word)) plain.push(word);
  }
  const [name, ...more] = [...plain, ...(rest[0] === '--' ? rest.slice(1) : rest)];
  // `bun test` is bun's own runner.
  if (name === undefined || (manager === 'bun' && /^(test|build)$/.test(args[0] ?? ''))) return undefined;
  if (!runsBinary && !args.includes('run') && OWN_COMMANDS.test(name)) return undefined;
  const scripts = runsBinary ? undefined : [scriptSelector(name === 't' ? 'test' : name)];
  return { scripts, command: [name, ...more], args: more, members };
}

function byTaskRunner(args: readonly string[]): Launch {
  const own = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined).flatMap((arg) => arg.split('='));
  const members = own.filter((_, index) => FILTERS.test(own[index - 1] ?? ''));
  const tasks = own.filter((word) => !word.startsWith('-') && !VERBS.test(word) && !members.includes(word));
  return { scripts: tasks.flatMap((task) => task.split(',')).map(named), members };
}

function byConcurrently(args: readonly string[]): Launch {
  const { operands } = splitArgs(args, /^(-[krg]|--(kill-others.*|raw|group|timings))$/);
  const { names = [], lines = [] } = Object.groupBy(operands, (task) =>
    /^(npm|pnpm|yarn|bun):/.test(task) ? 'names' : 'lines',
  );
  // `npm:lint:*(!fix)` leaves some out.
  const selectors = names.map((task) => {
    const [, glob = '', except] = /^\w+:(.*?)(?:\(!(.*)\))?$/.exec(task) ?? [];
    const matches = matcher([glob]);
    return (name: string): boolean => matches(name) && !(except && name.includes(except));
  });
  return { scripts: selectors, lines };
}

/** `undefined` for a command that starts no package script. */
export function launchOf([program = '', ...args]: readonly string[]): Launch | undefined {
  const name = path.posix.basename(program);
  if (PACKAGE_MANAGERS.some((manager) => manager === name)) return byPackageManager(name, args);
  if (name === 'npx' || name === 'bunx') return byPackageManager(name, ['exec', ...args]);
  if (name === 'node' && args[0] === '--run') return { scripts: [named(args[1] ?? '')], args: args.slice(3) };
  // A pattern may be followed by the arguments for its scripts.
  if (/^(run-[sp]|npm-run-all2?)$/.test(name))
    return { scripts: args.filter((arg) => /^[^-\s]/.test(arg)).map((arg) => matching(arg.replace(/ .*/, ''))) };
  if (name === 'concurrently') return byConcurrently(args);
  if (name === 'vpr' || (/^vp$/.test(name) && /^(run|exec)$/.test(args[0] ?? ''))) return byPackageManager(name, args);
  return /^(turbo|lerna|nx)$/.test(name) ? byTaskRunner(args) : undefined;
}
