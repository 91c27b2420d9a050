// Reads a command line of Nx's.

const SUBCOMMANDS =
  /^(add|connect|daemon|exec|format(:\w+)?|g|generate|graph|import|init|list|login|logout|mcp|migrate|new|record|release|repair|report|reset|show|sync(:check)?|watch)$/;

/** Without their dashes, and in lower case, since Nx takes both `--skip-nx-cache` and `--skipNxCache`. */
const LISTS: Readonly<Record<string, 'targets' | 'projects' | 'exclude'>> = {
  t: 'targets',
  target: 'targets',
  targets: 'targets',
  p: 'projects',
  project: 'projects',
  projects: 'projects',
  exclude: 'exclude',
};
/** The flags that leave the choice of tasks alone, once every project counts as affected. */
const SWITCHES =
  /^(no)?(all|batch|cloud|agents|dte|tui|verbose|nxbail|nxignorecycles|skipsync|(skip|disable)(nx|remote)cache|uncommitted|untracked)$/;
const OPTIONS = /^(base|head|files|parallel|maxparallel|outputstyle|runner|tuiautoexit)$/;

export interface NxCall {
  /** The first word, or `run` for `nx <target> <project>`. */
  readonly command: 'run' | 'run-many' | 'format:check';
  /** For `run`: one, which is `project:target`. */
  readonly targets: readonly string[];
  /** None stands for all. */
  readonly projects: readonly string[];
  readonly exclude: readonly string[];
  readonly passedOn: readonly string[];
}

function splitFlags(
  args: readonly string[],
): Record<'operands' | 'targets' | 'projects' | 'exclude', string[]> | undefined {
  const parts = {
    operands: [] as string[],
    targets: [] as string[],
    projects: [] as string[],
    exclude: [] as string[],
  };
  let into = parts.operands;
  let isSingle = false;
  for (const arg of args) {
    const [, flag, inline] = /^--?([^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    const name = flag?.replaceAll('-', '').toLowerCase();
    if (name !== undefined) {
      const list = Object.hasOwn(LISTS, name) ? LISTS[name] : undefined;
      if (!list && !SWITCHES.test(name) && !OPTIONS.test(name)) return undefined;
      into = list ? parts[list] : [];
      isSingle = !list;
      if (SWITCHES.test(name) && inline === undefined) into = parts.operands;
    }
    const value = name === undefined ? arg : inline;
    if (value === undefined) continue;
    into.push(...value.split(/[, ]+(?![^{]*\})/).filter(Boolean));
    if (isSingle) into = parts.operands;
  }
  return parts;
}

/** `undefined` for a call that runs no tasks, or that is not understood, as one with a configuration is not. */
export function readCall(args: readonly string[]): NxCall | undefined {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const parts = splitFlags(args.slice(0, end));
  if (!parts) return undefined;
  const {
    operands: [first = '', second, ...extra],
    ...lists
  } = parts;
  const call = { ...lists, passedOn: args.slice(end + 1) };
  if (extra.length > 0) return undefined;
  if (/^(run-many|affected(:\w+)?|format:check)$/.test(first)) {
    const targets = first.startsWith('affected:') ? [first.slice('affected:'.length)] : lists.targets;
    return second === undefined
      ? { ...call, targets, command: first === 'format:check' ? first : 'run-many' }
      : undefined;
  }
  const project = second ?? lists.projects[0];
  if (SUBCOMMANDS.test(first) || first === '') return undefined;
  const id = first === 'run' ? second : project === undefined ? first : `${project}:${first}`;
  return id === undefined ? undefined : { ...call, command: 'run', targets: [id] };
}
