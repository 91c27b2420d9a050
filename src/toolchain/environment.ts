import path from 'node:path';

import { isDirectory, isFile, readText } from '../lib/fs/files.ts';
import { ancestorsOf, isInside } from '../lib/fs/paths.ts';
import { isRecord, parsedJson, valueAt } from '../lib/unknown.ts';
import type { Env } from '../model/io.ts';
import { REVIEWER_VARIABLE, TOOL_NODE_VARIABLE } from '../model/names.ts';
import type { PlannedCheck, Reads } from '../model/plan.ts';
import { findOnPath } from './path.ts';

// A variable is part of a check's cache key, watched by the probe, or withheld from its tool. This file decides which.

/** A reviewer's settings, and a run's own, must not steer a checkride that a check starts. */
const isOurs = (name: string): boolean => REVIEWER_VARIABLE.test(name) || /^CHECKRIDE_(DEBUG|RUNNING_IN)$/.test(name);

/** Tells whether a name is among `entries`, where a trailing `*` matches a prefix. */
function declaredBy(entries: readonly string[]): (name: string) => boolean {
  const names = new Set(entries);
  const prefixes = entries.filter((entry) => entry.endsWith('*')).map((entry) => entry.slice(0, -1));
  const initials = new Set(prefixes.map((prefix) => prefix.slice(0, 2)));
  return (name) =>
    names.has(name) || (initials.has(name.slice(0, 2)) && prefixes.some((prefix) => name.startsWith(prefix)));
}

const TERMINALS = 'ITERM KITTY WEZTERM ALACRITTY GHOSTTY WARP WT VTE KONSOLE GNOME_TERMINAL ZELLIJ VSCODE LC_TERMINAL';

/** One regular expression for these would take a millisecond to compile on every run. */
const isLaunchers = declaredBy(
  [
    'npm_* pnpm_* PNPM_* YARN_WRAP_OUTPUT BERRY_BIN_FOLDER PROJECT_CWD INIT_CWD COREPACK_ROOT BUN_WHICH_IGNORE_CWD BUN_INTERNAL_*',
    'NODE NODE_RUN_* NODE_COMPILE_CACHE COLOR EDITOR VISUAL PAGER GH_PAGER GH_PROMPT_DISABLED SSH_ASKPASS GCM_INTERACTIVE',
    'GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS GIT_CONFIG_COUNT GIT_CONFIG_KEY_* GIT_CONFIG_VALUE_* GIT_EDITOR GIT_PAGER',
    'GIT_ASKPASS GIT_PREFIX GIT_INDEX_FILE GIT_DIR GIT_WORK_TREE GIT_EXEC_PATH',
    '_ HYPERFINE_* PWD OLDPWD SHLVL PS0 PS1 PS2 PS3 PS4 LS_COLORS LSCOLORS LESS LESSOPEN LESSCLOSE LESSHISTFILE LESSCHARSET LESS_TERMCAP_*',
    'HISTFILE HISTSIZE HISTFILESIZE HISTCONTROL HISTIGNORE HISTTIMEFORMAT DIRENV_* STARSHIP_* ATUIN_* __MISE_* __CF* XPC_*',
    'TERM TERM_* TERMINFO* TERMCAP TERMINAL TERMINAL_EMULATOR TERMINATOR_* COLORTERM COLORFGBG COLUMNS LINES NO_COLOR FORCE_COLOR',
    'CLICOLOR* TMUX* STY WINDOW WINDOWID SSH_TTY SSH_CLIENT SSH_CONNECTION',
    ...TERMINALS.split(' ').map((terminal) => `${terminal} ${terminal}_*`),
    'CLAUDECODE CLAUDE_CODE_* CLAUDE_PROJECT_DIR CLAUDE_PLUGIN_* CLAUDE_ENV_FILE CLAUDE_PID CLAUDE_EFFORT AI_AGENT AGENT CODEX_* CURSOR_* COPILOT_*',
    'GEMINI_CLI* GEMINI_PROJECT_DIR GEMINI_SESSION_ID GEMINI_CWD GEMINI_PLANS_DIR NoDefaultCurrentDirectoryInExePath',
    'COREPACK_ENABLE_AUTO_PIN OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE',
  ]
    .join(' ')
    .split(' '),
);

/** Set by whatever started us: a package manager, a shell, a terminal or a coding agent. */
const isIncidental = (name: string): boolean => isLaunchers(name) && !name.startsWith('PNPM_HOME');

/** A project may have variables of its own with these names, such as a key. Those that mark a client are left out. */
const LOOKS_LIKE_AN_AGENTS =
  /^(?!(CLAUDE_CODE_ENTRYPOINT|CODEX_(SANDBOX.*|THREAD_ID)|CURSOR_(AGENT|TRACE_ID)|COPILOT_(AGENT|CLI))$)(AGENT|(CLAUDE_CODE|CODEX|CURSOR|COPILOT)_.*)$/;
const IS_SETTING = /_(KEY|TOKEN|SECRET|URL|MODEL)$/;

/** Node, Vite and test runners read these in native code, or pick them out of a list of all. */
const READ_UNSEEN =
  /^(PATH|TMP|TEMP|(NODE|LC|SSL|OPENSSL|UV|ICU|LD|VITE|VITEST|JEST|ESBUILD|SWC|ROLLDOWN|TSX|NPM_CONFIG)_.*|DEBUG.*|BROWSERSLIST.*)$/i;

const ANALYSER_VARIABLES = [
  'HOME',
  'USER',
  'TMPDIR',
  'LANG',
  'LC_ALL',
  'LC_CTYPE',
  'TZ',
  'CI',
  'XDG_CONFIG_HOME',
  'XDG_CACHE_HOME',
  'XDG_DATA_HOME',
  'NODE_OPTIONS',
  'LD_LIBRARY_PATH',
  'GIT_CONFIG_GLOBAL',
];

/** A tool from `PATH` may be a version manager's shim, which these steer. */
const SHIM_VARIABLES = [
  'MISE_*',
  'ASDF_*',
  'PYENV_*',
  'VOLTA_*',
  'NIX_*',
  'COREPACK_HOME',
  'YARN_CACHE_FOLDER',
  'YARN_GLOBAL_FOLDER',
  'YARN_ENABLE_GLOBAL_CACHE',
];

/** No download or install on the side. */
const FIXED = {
  pnpm_config_verify_deps_before_run: 'false',
  npm_config_update_notifier: 'false',
  npm_config_yes: 'false',
  COREPACK_ENABLE_NETWORK: '0',
  MISE_AUTO_INSTALL: '0',
  RUSTUP_AUTO_INSTALL: '0',
};

const LAUNCHER_DIRECTORY = /\/(node-gyp-bin|yarn--\d+-[\d.]+|xfs-[0-9a-f]+|bun-node[^/]*)\/?$/;
const BIN_DIRECTORY = /\/node_modules\/\.bin\/?$/;

interface Location {
  readonly root: string;
  readonly staticOnly?: boolean;
}

/** `PATH` as it was before a package manager added to it. */
export function usersPath(env: Env, { root, staticOnly }: Location): string[] {
  const isAdded = (directory: string): boolean => {
    const owner = directory.replace(BIN_DIRECTORY, '') || '/';
    if (staticOnly && (!path.isAbsolute(directory) || isInside(root, directory))) return true;
    return (
      LAUNCHER_DIRECTORY.test(directory) || (owner !== directory && (isInside(root, owner) || isInside(owner, root)))
    );
  };
  const directories = new Set((env['PATH'] ?? '').split(path.delimiter));
  return [...directories].filter(
    (directory) => directory !== '' && !isAdded(directory) && isDirectory(path.resolve(root, directory)),
  );
}

const OF_A_GIT_HOOK =
  /^(GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|EXEC_PATH|AUTHOR_DATE|CONFIG_PARAMETERS)|PRE_COMMIT)$/;

/** Undoes what git and husky set for a hook. With git's, a test that makes its own repository would write to ours. */
export function outsideGitHook(env: Env): Env {
  const added = new Set([env['GIT_EXEC_PATH'], 'node_modules/.bin']);
  const directories = (env['PATH'] ?? '').split(path.delimiter).filter((directory) => !added.has(directory));
  const kept = Object.entries(env).filter(([name]) => !OF_A_GIT_HOOK.test(name));
  return { ...Object.fromEntries(kept), PATH: directories.join(path.delimiter) };
}

/** The variables that are the same whichever launcher, terminal or agent started us. `PATH` is not among them. */
export function lastingVariables(env: Env): [string, string | undefined][] {
  const isLasting = (name: string): boolean =>
    !isOurs(name) && !isIncidental(name) && name !== 'PATH' && name !== 'NODE_PATH';
  return Object.keys(env)
    .filter(isLasting)
    .toSorted()
    .map((name) => [name, env[name]]);
}

/** The names of the variables that a key with these `reads` holds, in order. */
export function keyedVariables({ kind, observed, inputs }: Reads, environment: Env): string[] {
  const names = Object.keys(environment).toSorted();
  if (observed)
    return names.filter((name) => ANALYSER_VARIABLES.includes(name) || (READ_UNSEEN.test(name) && !isIncidental(name)));
  // Such a result lasts for one turn, and the gate has other variables than the agent's shell.
  return kind === 'code' && !inputs ? lastingVariables(environment).map(([name]) => name) : names;
}

/** What a package manager tells the `test` script about its package. */
function scriptVariables(directory: string): Record<string, string> {
  const file = path.join(directory, 'package.json');
  const manifest = isFile(file) ? parsedJson(readText(file) ?? '') : undefined;
  const config = valueAt(manifest, 'config');
  const fields = [
    ...['name', 'version'].map((key) => [key, valueAt(manifest, key)]),
    ...Object.entries(isRecord(config) ? config : {}).map(([key, value]) => [`config_${key}`, value]),
  ].flatMap(([key, value]) =>
    typeof value === 'string' || typeof value === 'number' || value === true
      ? [[`npm_package_${String(key)}`, String(value)]]
      : [],
  );
  return manifest === undefined
    ? {}
    : { ...Object.fromEntries(fields), npm_package_json: file, npm_lifecycle_event: 'test', INIT_CWD: directory };
}

/** Gives each check of a run the environment of its tool. */
export function environments(env: Env, location: Location): (check: PlannedCheck) => Record<string, string> {
  const { root, staticOnly = false } = location;
  const inherited = Object.entries(env).filter(
    (entry): entry is [string, string] => entry[1] !== undefined && !isOurs(entry[0]),
  );
  const fullPath = [...usersPath(env, location), path.dirname(process.execPath)];
  const git = findOnPath('git', { root, cwd: root, env: { PATH: fullPath.join(path.delimiter) }, staticOnly });
  const minimalPath = [path.dirname(process.execPath), ...(git ? [path.dirname(git)] : []), '/usr/bin', '/bin'];
  const toolNode = staticOnly ? undefined : env[TOOL_NODE_VARIABLE];
  const projectBins = new Map<string, string[]>();

  const environmentOf = ({
    slot,
    adapter,
    pack,
    reads,
    programs,
    cwd,
    env: configured,
  }: PlannedCheck): Record<string, string> => {
    const isAnalyser = reads?.kind === 'analyser' && !reads.loadsCode;
    // Under Plug'n'Play a tool is started by Yarn, which may be a shim too.
    const mayBeShim = programs.some(
      ({ pinSource, version, launcherVariables }) =>
        launcherVariables ?? (pinSource === 'path' || (pinSource === 'js-lockfile' && !version)),
    );
    const declared = [
      ...ANALYSER_VARIABLES,
      ...(mayBeShim ? [...SHIM_VARIABLES, ...programs.flatMap((program) => program.launcherVariables ?? [])] : []),
      ...(reads?.env ?? []),
    ];
    const isDeclared = declaredBy(declared);
    const getsAll = !reads || (adapter === null && !reads.inputs);
    const isProjects = (name: string): boolean =>
      reads?.kind === 'code' && LOOKS_LIKE_AN_AGENTS.test(name) && (!reads.inputs || IS_SETTING.test(name));
    const passed = inherited.filter(
      ([name]) => getsAll || isDeclared(name) || (!isAnalyser && (!isIncidental(name) || isProjects(name))),
    );
    const variables = Object.fromEntries(passed);
    // pnpm's shim sets this for our own package. A tool's pin sets it for that tool's.
    const modules = variables['NODE_PATH']?.split(path.delimiter).filter((entry) => !entry.includes('/.pnpm/'));
    if (modules?.length) variables['NODE_PATH'] = modules.join(path.delimiter);
    else delete variables['NODE_PATH'];

    const bins =
      projectBins.get(cwd) ??
      ancestorsOf(path.join(root, cwd))
        .map((directory) => path.join(directory, 'node_modules/.bin'))
        .filter(isDirectory);
    projectBins.set(cwd, bins);
    // A package that brings all it needs gets the same PATH from every shell and hook.
    const isSelfContained =
      isAnalyser &&
      !declared.includes('PATH') &&
      programs.every((program) => program.pinSource === 'js-lockfile' && program.version && !program.launcherVariables);
    const directories = [
      ...programs.flatMap((program) => program.pathDirs ?? []),
      ...(staticOnly ? [] : bins),
      ...(toolNode ? [path.dirname(toolNode)] : []),
      ...(isSelfContained ? minimalPath : fullPath),
    ];
    return {
      ...variables,
      // A project's tests may be about colour.
      ...(slot === 'test' ? {} : { NO_COLOR: '1' }),
      ...(slot === 'test' && pack === 'ts' ? scriptVariables(path.join(root, cwd)) : {}),
      ...FIXED,
      ...configured,
      ...Object.fromEntries(programs.toReversed().flatMap((program) => Object.entries(program.env ?? {}))),
      PATH: [...new Set(directories)].join(path.delimiter),
      PWD: path.join(root, cwd),
      CHECKRIDE_RUNNING_IN: root,
    };
  };
  const known = new WeakMap<PlannedCheck, Record<string, string>>();
  return (check) => {
    const environment = known.get(check) ?? environmentOf(check);
    known.set(check, environment);
    return environment;
  };
}
