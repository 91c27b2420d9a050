import path from 'node:path';

import { matcher } from '../../lib/fs/globs.ts';
import { splitArgs } from '../../lib/process/operands.ts';
import { PACKAGE_MANAGERS } from '../../model/slots.ts';

/** What a package manager or a task runner was asked to start. */
export interface Launch {
  /** Selects the scripts that it runs. */
  readonly scripts?: (name: string) => boolean;
  /** The command that it runs where no script is selected. */
  readonly command?: readonly string[];
  /** The arguments that are added to each script. */
  readonly args?: readonly string[];
  /** Filters on the workspace's members, where it runs in those. An empty list is all of them. */
  readonly members?: readonly string[];
  /** It may run other tasks first, such as a build. */
  readonly hasGraph?: true;
}

const FILTERS = /^(--filter|-F|--workspace|--scope|--include|--projects|--dir|-C|--prefix|--cwd)$/;
const TAKES_VALUE = /^(--(reporter|loglevel|workspace-concurrency|jobs|exclude|package)|-j)$/;
const ALL_MEMBERS = /^(-r|--recursive|--workspaces|-ws|workspaces)$/;
const VERBS = /^(run|run-script|exec|x|foreach|--)$/;

const named =
  (...names: readonly string[]) =>
  (name: string): boolean =>
    names.includes(name);

/** npm-run-all's patterns treat `:` as a glob treats `/`. */
function matching(patterns: readonly string[]): (name: string) => boolean {
  const matches = matcher(patterns.filter(Boolean).map((pattern) => pattern.replaceAll(':', '/')));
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
  if (name === undefined || (manager === 'bun' && args[0] === 'test')) return undefined;
  const scripts = runsBinary ? undefined : scriptSelector(name === 't' ? 'test' : name);
  return { scripts, command: [name, ...more], args: more, members };
}

function byTaskRunner(args: readonly string[]): Launch {
  const own = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined).flatMap((arg) => arg.split('='));
  const members = own.filter((_, index) => FILTERS.test(own[index - 1] ?? ''));
  const tasks = own.filter((word) => !word.startsWith('-') && !VERBS.test(word) && !members.includes(word));
  return { scripts: named(...tasks.flatMap((task) => task.split(','))), members, hasGraph: true };
}

function byConcurrently(args: readonly string[]): Launch | undefined {
  const { operands } = splitArgs(args, /^(-[krg]|--(kill-others.*|raw|group|timings))$/);
  const names = operands.flatMap((task) => /^(?:npm|pnpm|yarn|bun)(?::| run | )([\w:*-]+)$/.exec(task)?.[1] ?? []);
  return names.length === operands.length ? { scripts: matcher(names) } : undefined;
}

/** `undefined` for a command that is a tool in its own right. */
export function launchOf([program = '', ...args]: readonly string[]): Launch | undefined {
  const name = path.posix.basename(program);
  if (PACKAGE_MANAGERS.some((manager) => manager === name)) return byPackageManager(name, args);
  if (name === 'npx' || name === 'bunx') return byPackageManager(name, ['exec', ...args]);
  if (name === 'node' && args[0] === '--run') return { scripts: named(args[1] ?? ''), args: args.slice(3) };
  if (/^(run-[sp]|npm-run-all2?)$/.test(name)) return { scripts: matching(args.filter((arg) => !arg.startsWith('-'))) };
  if (name === 'concurrently') return byConcurrently(args);
  return ['turbo', 'lerna', 'nx'].includes(name) ? byTaskRunner(args) : undefined;
}
