import fs from 'node:fs';
import path from 'node:path';

import { UserError } from '../core/errors.ts';
import type { PlannedCheck } from '../core/plan.ts';
import { isRecord, stringsIn } from '../core/unknown.ts';
import { isFile, isInside, readText, realPath } from '../repo/files.ts';
import { parseJsonc } from '../repo/json.ts';
import { checkoutOf } from '../repo/root.ts';
import { parseToml } from '../repo/toml.ts';
import { parseYaml } from '../repo/yaml.ts';
import type { Site } from './site.ts';

/** A tool that only reads files, as long as nothing in the checkout tells it to do more. */
interface StaticTool {
  /** The flags that a repository may give it. Paths inside the project are always allowed. */
  readonly flags?: RegExp;
  /** The base names of its configs, wherever they are. One that is code rules the tool out. */
  readonly configs?: RegExp;
  /** A file of several tools that may hold its config, and the keys that lead there. */
  readonly hosts?: Readonly<Record<string, readonly string[]>>;
  /** Keys that make it load code, start a program or write. In lower case, without `-` and `_`. */
  readonly refused?: readonly string[];
  /** Keys that name more configs. */
  readonly inherits?: readonly string[];
}

const BIOME: StaticTool = {
  flags: /^--(error-on-warnings|no-errors-on-unmatched)$/,
  configs: /^\.?biome\.jsonc?$/,
  refused: ['plugins'],
  inherits: ['extends'],
};
const RUFF: StaticTool = { flags: /^--(preview|force-exclude|(extend-)?(select|ignore|exclude)|line-length)(=|$)/ };

/** The allow-list, by `slot:adapter`. Every other check is skipped. */
const STATIC_TOOLS: Readonly<Record<string, StaticTool>> = {
  'lint:oxlint': {
    flags: /^(-[ADW]|--(allow|deny|warn|deny-warnings|max-warnings|quiet|ignore-pattern|[\w-]+-plugin)(=.*)?)$/,
    configs: /^(\.oxlintrc\.|oxlint\.config\.)/,
    // Type-aware rules start a program from the project's node_modules.
    refused: ['jsplugins', 'typeaware', 'typecheck'],
    inherits: ['extends'],
  },
  'lint:biome': BIOME,
  'format:biome': BIOME,
  'struct:ast-grep': {
    flags: /^--(error|warning|filter|globs)(=|$)/,
    configs: /^sgconfig\.ya?ml$/,
    refused: ['customlanguages'],
  },
  'docs:markdownlint-cli2': {
    flags: /^--no-globs$/,
    configs: /^\.markdownlint(-cli2)?\./,
    hosts: { 'package.json': ['markdownlint-cli2'] },
    refused: ['customrules', 'markdownitplugins', 'outputformatters', 'modulepaths', 'fix'],
    inherits: ['extends'],
  },
  'docs:rumdl': {
    flags: /^--(disable|enable|exclude|include|fail-on)(=|$)/,
    configs: /^\.?rumdl\.toml$/,
    hosts: { 'pyproject.toml': [] },
    refused: ['codeblocktools'],
    inherits: ['extends'],
  },
  'spell:cspell': {
    flags: /^--((no-)?gitignore|dot|no-must-find-files|exclude|locale|show-suggestions)(=|$)/,
    configs: /^\.?cspell(\.config)?\.(jsonc?|ya?ml|toml|[cm]?[jt]s)$/,
    hosts: { 'package.json': ['cspell'] },
    refused: ['plugins', 'reporters', 'usepnp', 'pnpfiles'],
    inherits: ['import'],
  },
  'spell:typos': { flags: /^--(hidden|force-exclude|exclude|locale)(=|$)/ },
  'links:links': {},
  'unclaimed:unclaimed': {},
  'format:gofmt': { flags: /^-s$/ },
  'lint:ruff': RUFF,
  'format:ruff': RUFF,
  'format:terraform': {},
  'format:tofu': {},
  'lint:shellcheck': { flags: /^(-[xaeiSso]|--(external-sources|severity|shell|exclude|include|enable)(=.*)?)$/ },
  'format:shfmt': { flags: /^--?(i|indent|ln|s|bn|ci|sr|kp|fn)(=|$)/ },
};

const MAX_CONFIG_BYTES = 1024 * 1024;
const DATA_FILE = /\.(jsonc?|ya?ml|toml)$/i;
const FETCHES = /^(https?|file|data):/i;

/** Ignored files too: a checkout decides what git ignores, and tools look for configs without asking git. */
function everythingUnder(directory: string): string[] {
  return fs.readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(directory, entry.name);
    return entry.isDirectory() ? everythingUnder(file) : [file];
  });
}

function parseData(file: string): unknown {
  const text = readText(file, MAX_CONFIG_BYTES) ?? '';
  if (/\.toml$/i.test(file)) return parseToml(text, file);
  return /\.ya?ml$/i.test(file) ? parseYaml(text, file) : parseJsonc(text, file);
}

/** Every key at any depth. Inherited ones count, since a `__proto__` key in JSON can hide some there. */
function entriesIn(value: unknown, seen: Set<unknown> = new Set()): [key: string, value: unknown][] {
  if (typeof value !== 'object' || value === null || seen.has(value)) return [];
  seen.add(value);
  const entries: [string, unknown][] = [];
  for (const key in value) entries.push([key, Reflect.get(value, key)]);
  return entries.flatMap((entry) => [entry, ...entriesIn(entry[1], seen)]);
}

/** Looks through the checkout's configs for one tool. */
class Inspection {
  readonly #tool: StaticTool;
  readonly #top: string;
  readonly #seen = new Set<string>();

  constructor(tool: StaticTool, top: string) {
    this.#tool = tool;
    this.#top = top;
  }

  /** Why the file rules the tool out, if it does. */
  objection(file: string, keys: readonly string[] = []): string | undefined {
    if (this.#seen.has(file)) return undefined;
    this.#seen.add(file);
    const name = path.relative(this.#top, file);
    if (!DATA_FILE.test(file) || !DATA_FILE.test(realPath(file))) return `${name} is code`;
    try {
      // A broken package.json among the fixtures is no reason to skip a tool that it cannot name.
      if (keys[0] !== undefined && !new RegExp(String.raw`${keys[0]}|\\`).test(readText(file) ?? '')) return undefined;
      const section = keys.reduce((parent, key) => (isRecord(parent) ? parent[key] : undefined), parseData(file));
      return entriesIn(section)
        .map(([key, value]) => this.#objectionTo(key, value, file))
        .find(Boolean);
    } catch (error) {
      if (error instanceof UserError || error instanceof RangeError) return `${name} cannot be read as data`;
      throw error;
    }
  }

  #objectionTo(key: string, value: unknown, file: string): string | undefined {
    const { refused = [], inherits = [] } = this.#tool;
    const name = path.relative(this.#top, file);
    const word = key.toLowerCase().replaceAll(/^.*\.|[-_]/g, '');
    const isUnset = value === false || (Array.isArray(value) && value.length === 0);
    if (refused.includes(word) && !isUnset) return `${name} sets ${key}`;
    if (word === 'path' && stringsIn(value).some((text) => FETCHES.test(text.trim()))) return `${name} names a URL`;
    if (!inherits.includes(word)) return undefined;
    // Biome's name for the root config, which is inspected anyway.
    const bases = stringsIn(value).filter((base) => base !== '//');
    return bases
      .map((base) => {
        // Tools differ on whether a link is followed first, and may read other characters as parts of a URL.
        const places = [file, realPath(file)].map((from) => path.resolve(path.dirname(from), base));
        const isPlain = /^[\w.][\w./-]*$/.test(base) && !/\w\/\.\./.test(base) && places.every(isFile);
        if (!isPlain) return `${name} inherits from "${base}", which is not a file beside it`;
        return places.map((place) => this.objection(place)).find(Boolean);
      })
      .find(Boolean);
  }
}

function configObjection(tool: StaticTool, top: string, files: () => readonly string[]): string | undefined {
  if (!tool.configs) return undefined;
  const inspection = new Inspection(tool, top);
  for (const file of files()) {
    // On a file system that ignores case, a tool finds its config under any spelling.
    const name = path.basename(file).toLowerCase();
    const keys = tool.hosts && Object.hasOwn(tool.hosts, name) ? tool.hosts[name] : undefined;
    const objection = keys || tool.configs.test(name) ? inspection.objection(file, keys) : undefined;
    if (objection !== undefined) return objection;
  }
  return undefined;
}

function argumentObjection(
  check: PlannedCheck,
  { flags }: StaticTool,
  isReviewers: boolean,
  top: string,
): string | undefined {
  const args = [...check.args, ...(check.changedArgs ?? [])];
  const isAllowed = (arg: string): boolean => {
    const value = arg.replace(/^-[^=]*=/, '');
    // A reviewer may name a config of their own.
    if (isReviewers && (/^(-c|--config)$/.test(arg) || path.isAbsolute(value)))
      return !path.isAbsolute(value) || !isInside(top, realPath(value));
    return arg.startsWith('-') ? (flags?.test(arg) ?? false) : !/^[/~@]|\.\.|:/.test(arg);
  };
  const refused = args.find(
    (arg, index) => !isAllowed(arg) || (/^(-c|--config)$/.test(arg) && !path.isAbsolute(args[index + 1] ?? '')),
  );
  return refused === undefined ? undefined : `the argument ${refused} is not on the allow-list`;
}

/** The last look at the copy that the pin chain chose. */
function toolObjection({ tools }: PlannedCheck, top: string): string | undefined {
  const supplied = tools.find(({ command }) =>
    command.some((word) => path.isAbsolute(word) && isInside(top, realPath(word))),
  );
  return supplied && `${supplied.bin} comes from the checkout`;
}

/** The plan of a static-only run: each check that might start something from the checkout is skipped, and says why. */
export function keepStatic(checks: readonly PlannedCheck[], site: Site): PlannedCheck[] {
  const top = checkoutOf(site.root);
  let listed: string[] | undefined;
  const files = (): string[] => (listed ??= everythingUnder(top));
  const inspected = new Map<StaticTool, string | undefined>();

  const objectionTo = (check: PlannedCheck): string | undefined => {
    if (check.adapter === null) return `${check.name} is a custom command`;
    const tool = STATIC_TOOLS[`${check.slot}:${check.adapter}`];
    if (!tool) return `${check.adapter} isn't a static check`;
    const source =
      check.origin === 'defaults' ? site.defaultsFile : check.origin === 'config' ? site.configFile : undefined;
    const isReviewers = source !== undefined && !isInside(top, source);
    if (check.env && Object.keys(check.env).length > 0 && !isReviewers) return 'the config sets variables for it';
    if (!inspected.has(tool)) inspected.set(tool, configObjection(tool, top, files));
    return argumentObjection(check, tool, isReviewers, top) ?? inspected.get(tool) ?? toolObjection(check, top);
  };
  return checks.map((check) => {
    const objection = check.skip === undefined ? objectionTo(check) : undefined;
    return objection === undefined
      ? check
      : { ...check, tools: [], missing: undefined, skip: `static-only: ${objection}` };
  });
}
