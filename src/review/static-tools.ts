/** A tool that only reads files, as long as nothing in the checkout tells it to do more. */
export interface StaticTool {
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
export const STATIC_TOOLS: Readonly<Record<string, StaticTool>> = {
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
