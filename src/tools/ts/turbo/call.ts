// Reads a command line of turbo's, and the filters in it.
import path from 'node:path';

import { matcher } from '../../../lib/fs/globs.ts';
import { splitArgs } from '../../../lib/process/operands.ts';
import { reachedFrom } from '../shared/task-graph.ts';
import type { TurboConfig } from './config.ts';

const SUBCOMMANDS =
  /^(bin|boundaries|completion|config|daemon|devtools|docs|exec|g|gen|generate|get-mfe-port|hook|info|link|login|logout|ls|prune|query|scan|setup|telemetry|unlink|watch)$/;

/** These two list the flags that leave the choice of tasks alone. Any other makes a call unknown. */
const SWITCHES =
  /^--(affected|continue|force|only|parallel|summarize|preflight|(no-)?(color|daemon)|no-cache|no-update-notifier|remote-only|remote-cache-read-only|skip-infer)(=|$)/;
const OPTIONS =
  /^--(cache(-dir|-workers)?|concurrency|env-mode|global-deps|log-order|log-prefix|output-logs|remote-cache-timeout|ui|api|team|token)(=|$)/;

export interface TurboCall {
  /** Each is `task` or `package#task`. */
  readonly tasks: readonly string[];
  readonly filters: readonly string[];
  readonly passedOn: readonly string[];
}

/** `undefined` for a call that runs no tasks, or that is not understood. */
export function readCall(args: readonly string[]): TurboCall | undefined {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const own = args.slice(0, end).flatMap((arg) => {
    const filter = /^(?:--filter=|-F=?)(.+)$/s.exec(arg)?.[1];
    return filter === undefined ? arg.replace(/^-F$/, '--filter') : ['--filter', filter];
  });
  const { flags, operands } = splitArgs(own, SWITCHES);
  const isKnown = (flag: string): boolean =>
    !flag.startsWith('-') || flag === '--filter' || SWITCHES.test(flag) || OPTIONS.test(flag);
  const tasks = operands[0] === 'run' ? operands.slice(1) : operands;
  if (tasks.length === 0 || SUBCOMMANDS.test(operands[0] ?? '') || !flags.every(isKnown)) return undefined;
  return { tasks, filters: own.filter((_, index) => own[index - 1] === '--filter'), passedOn: args.slice(end + 1) };
}

/** `...^name{directory}^...`, of which each part is optional. */
const SELECTOR = /^(?<up>\.{3}\^?)?(?<name>[^{}]*?)(?:\{(?<directory>[^{}]+)\})?(?<down>\^?\.{3})?$/;
const GIT_RANGE = /(?:\.{3})?\[[^\]]*\]/;

type Uses = ReadonlyMap<string, readonly string[]>;

function packagesMatching(name: string, directory: string | undefined, names: TurboConfig['names']): string[] {
  if (name.startsWith('.')) return packagesMatching('', name, names);
  const isPlaced = matcher([path.posix.join(directory ?? '**', '.')]);
  // In a name, `*` also matches a slash.
  const isNamed = matcher([(name || '*').replaceAll('/', '\u0001')]);
  const all = [...names].filter(([each]) =>
    each === '.' ? /^(\.\/?|\.\/\*)$/.test(directory ?? '.') : isPlaced(each),
  );
  const named = all.filter(([, each]) => isNamed(each.replaceAll('/', '\u0001') || '\u0001'));
  // Version 1 lets a name leave out its scope.
  return (named.length > 0 ? named : all.filter(([, each]) => each.endsWith(`/${name}`))).map(([each]) => each);
}

function packagesOf(filter: string, config: TurboConfig, uses: Uses): string[] | undefined {
  const selector = filter.replace(/^(\.{3}\^?)\[[^\]]*\]/, '$1').replace(GIT_RANGE, '');
  const parts = SELECTOR.exec(selector)?.groups;
  if (!parts) return undefined;
  const { up = '', name = '', directory, down = '' } = parts;
  const matched = packagesMatching(name, directory, config.names);
  if (matched.length === 0) return undefined;
  const edges = up ? [...uses].flatMap(([user, used]) => used.map((each) => ({ user, each }))) : [];
  const users = Map.groupBy(edges, ({ each }) => each);
  return [
    ...(`${up}${down}`.includes('^') ? [] : matched),
    ...reachedFrom(matched, (each) => users.get(each)?.map(({ user }) => user) ?? []),
    ...(down ? reachedFrom(matched, (each) => uses.get(each) ?? []) : []),
  ];
}

/**
 * The directories of the packages that the filters select, taking every package to have changed. `undefined` when one
 * is not understood, as a tag is not, or matches nothing.
 */
export function filterPackages(filters: readonly string[], config: TurboConfig, uses: Uses): string[] | undefined {
  const wanted = filters.filter((filter) => !filter.startsWith('!'));
  const unwanted = filters.filter((filter) => filter.startsWith('!') && !GIT_RANGE.test(filter));
  const included = (wanted.length > 0 ? wanted : ['*']).map((filter) => packagesOf(filter, config, uses));
  const excluded = unwanted.map((filter) => packagesOf(filter.slice(1), config, uses));
  if ([...included, ...excluded].includes(undefined)) return undefined;
  const [isIn, isOut] = [new Set(included.flat()), new Set(excluded.flat())];
  // Version 1 runs the top's tasks only without filters, or when one asks for them.
  if (config.isVersion1 && wanted.length === 0 && filters.length > 0) isOut.add('.');
  return [...config.names.keys()].filter((directory) => isIn.has(directory) && !isOut.has(directory));
}
