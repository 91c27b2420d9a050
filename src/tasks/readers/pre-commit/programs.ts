import path from 'node:path';

/** How a program that hooks often start is made to check a whole project. */
export interface HookProgram {
  /** The extensions that it looks for in a directory. Without them, it must be given files. */
  readonly finds?: string;
  /** It expands quoted globs. */
  readonly takesGlobs?: boolean;
  /** pre-commit fails a hook that changes a file. With this flag, the program fails instead of changing it. */
  readonly checkFlag?: string;
  /** Its flags that write, beyond the usual ones. */
  readonly writeFlags?: readonly string[];
}

const PYTHON = 'py pyi';
const SCRIPTS = 'js jsx mjs cjs ts tsx mts cts';

/** By the words that start each. The first that fits counts. */
const PROGRAMS: Readonly<Record<string, HookProgram>> = {
  'ruff format': { finds: PYTHON, checkFlag: '--check', writeFlags: ['--exit-non-zero-on-format'] },
  ruff: { finds: PYTHON, writeFlags: ['--exit-non-zero-on-fix', '--show-fixes', '--unsafe-fixes'] },
  black: { finds: PYTHON, checkFlag: '--check' },
  isort: { finds: PYTHON, checkFlag: '--check-only' },
  flake8: { finds: 'py' },
  mypy: { finds: PYTHON },
  pyright: { finds: PYTHON },
  basedpyright: { finds: PYTHON },
  'ty check': { finds: PYTHON },
  pylint: { finds: 'py' },
  prettier: {
    finds: `${SCRIPTS} json css scss less html vue md mdx yml yaml`,
    takesGlobs: true,
    checkFlag: '--check',
    writeFlags: ['-w', '--list-different', '-l'],
  },
  eslint: { finds: `${SCRIPTS} vue svelte`, takesGlobs: true },
  oxlint: { finds: SCRIPTS },
  biome: { finds: `${SCRIPTS} json jsonc css`, writeFlags: ['--apply', '--apply-unsafe', '--unsafe'] },
  typos: { finds: '*', writeFlags: ['-w'] },
  codespell: { finds: '*', writeFlags: ['-w'] },
  shfmt: { finds: 'sh bash', checkFlag: '-d', writeFlags: ['-w'] },
  gofmt: { finds: 'go', checkFlag: '-l', writeFlags: ['-w'] },
  'cargo fmt': { checkFlag: '--check' },
  'golangci-lint fmt': { checkFlag: '--diff' },
  'markdownlint-cli2': { finds: 'md markdown', takesGlobs: true },
};

const WRITE_FLAGS = ['--fix', '--write', '--write-changes'];

/** Finds a known program among the words, where it may follow a runner such as `uv run`. */
export function programIn(words: readonly string[]): HookProgram | undefined {
  const names = words.map((word) => path.posix.basename(word));
  for (const [index, name] of names.entries()) {
    const key = [`${name} ${names[index + 1]}`, name].find((candidate) => Object.hasOwn(PROGRAMS, candidate));
    if (key && !/^--(with|group|extra|from|package)$/.test(words[index - 1] ?? '')) return PROGRAMS[key];
  }
  return undefined;
}

/** The command that fails where this one would change a file. */
export function withoutWriting(words: readonly string[], { checkFlag, writeFlags = [] }: HookProgram): string[] {
  const kept = words.filter((word) => !WRITE_FLAGS.includes(word) && !writeFlags.includes(word));
  return checkFlag === undefined || kept.includes(checkFlag) || kept.includes('--check') ? kept : [...kept, checkFlag];
}

/** A hook as its repository's manifest declares it. */
export interface RemoteHook {
  readonly entry: string;
  readonly args?: readonly string[];
  readonly types_or?: readonly string[];
  readonly files?: string;
  readonly pass_filenames?: boolean;
  /** The Python package whose version is the repository's `rev`. */
  readonly package?: string;
}

const python = (name: string, entry: string = name): RemoteHook => ({
  entry,
  types_or: ['python', 'pyi'],
  package: name,
});
const whole = (entry: string): RemoteHook => ({ entry, pass_filenames: false });
const RUFF_CHECK = python('ruff', 'ruff check --force-exclude');
const SHELLCHECK = { entry: 'shellcheck', types_or: ['shell'] };
const SHFMT = { entry: 'shfmt', types_or: ['shell'] };

/** By a pattern for the repository's name, then by id. */
const REMOTE_HOOKS: readonly [RegExp, Readonly<Record<string, RemoteHook>>][] = [
  [
    /^ruff-pre-commit$/,
    { ruff: RUFF_CHECK, 'ruff-check': RUFF_CHECK, 'ruff-format': python('ruff', 'ruff format --force-exclude') },
  ],
  [/^black(-pre-commit-mirror)?$/, { black: python('black'), 'black-jupyter': python('black') }],
  [/^(mirrors-)?isort$/, { isort: python('isort') }],
  [/^flake8$/, { flake8: python('flake8') }],
  [/^mirrors-mypy$/, { mypy: { ...python('mypy'), args: ['--ignore-missing-imports', '--scripts-are-modules'] } }],
  [/^pyright-python$/, { pyright: python('pyright') }],
  [/^(mirrors-)?pylint$/, { pylint: python('pylint') }],
  [/prettier$/, { prettier: { entry: 'prettier --ignore-unknown' } }],
  [/^mirrors-eslint$/, { eslint: { entry: 'eslint', files: String.raw`\.js$` } }],
  [
    /^pre-commit$/,
    Object.fromEntries(
      ['ci', 'check', 'format', 'lint'].map((name) => [
        `biome-${name}`,
        { entry: `biome ${name} --files-ignore-unknown=true --no-errors-on-unmatched` },
      ]),
    ),
  ],
  [/typos$/, { typos: { entry: 'typos', args: ['--force-exclude'] } }],
  [/^shellcheck-(py|precommit)$/, { shellcheck: SHELLCHECK }],
  [/shfmt/, { shfmt: SHFMT, 'shfmt-src': SHFMT }],
  [/^markdownlint-cli2$/, { 'markdownlint-cli2': { entry: 'markdownlint-cli2', types_or: ['markdown'] } }],
  [
    /^golangci-lint$|^pre-commit-golang$/,
    {
      'golangci-lint': whole('golangci-lint run'),
      'golangci-lint-full': whole('golangci-lint run'),
      'golangci-lint-fmt': whole('golangci-lint fmt'),
      'go-fmt': { entry: 'gofmt', types_or: ['go'] },
      'go-vet': whole('go vet ./...'),
    },
  ],
  [
    /^pre-commit-rust$/,
    {
      fmt: whole('cargo fmt'),
      'cargo-check': whole('cargo check'),
      clippy: { ...whole('cargo clippy'), args: ['--', '-D', 'warnings'] },
    },
  ],
];

export function remoteHook(repository: string, id: string): RemoteHook | undefined {
  const name = path.posix.basename(repository, '.git').toLowerCase();
  return REMOTE_HOOKS.find(([pattern, hooks]) => pattern.test(name) && Object.hasOwn(hooks, id))?.[1][id];
}
