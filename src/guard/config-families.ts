import path from 'node:path';

/** The files that set up one tool. Those in one directory count as one config, so settings may move among them. */
export interface Family {
  /** The adapter's name. */
  readonly tool: string;
  /** Matches the base name of a file that is the tool's alone. */
  readonly names?: RegExp;
  /** For a file shared with other tools, by its base name: the start of the keys that are this tool's. */
  readonly sections?: Readonly<Record<string, RegExp>>;
  /** Each file is a config of its own, which nothing reads just because it is new. */
  readonly standalone?: true;
  /** Its thresholds are floors. Those of other tools are ceilings. */
  readonly floors?: true;
}

const python = (name: string): Record<string, RegExp> => {
  const section = new RegExp(`^(tool[.:])?${name}([.:]ini_options)?[.:-]`);
  return { 'pyproject.toml': section, 'setup.cfg': section, 'tox.ini': section };
};

const FAMILIES: readonly Family[] = [
  { tool: 'tsc', names: /^[jt]sconfig.*\.json$/, standalone: true },
  { tool: 'oxlint', names: /^(\.oxlintrc\.jsonc?|oxlint\.config\.\w+)$/ },
  {
    tool: 'eslint',
    names: /^(\.eslint(rc(\.\w+)?|ignore)|eslint\.config\.\w+)$/,
    sections: { 'package.json': /^eslint(Config\.|(?=Ignore))/ },
  },
  { tool: 'eslint', names: /^eslint-suppressions\.json$/ },
  { tool: 'biome', names: /^\.?biome\.jsonc?$/ },
  { tool: 'prettier', names: /^\.prettierignore$/ },
  { tool: 'ast-grep', names: /^sgconfig\.ya?ml$/ },
  { tool: 'fallow', names: /^(\.?fallow\.toml|\.fallowrc(\.jsonc?)?)$/ },
  { tool: 'knip', names: /^\.?knip(\.config)?\.\w+$/, sections: { 'package.json': /^knip\./ } },
  { tool: 'vitest', names: /^vitest\.(config|workspace)\.\w+$/, floors: true },
  { tool: 'vitest', sections: { 'vite.config': /^(?=test\.)/ }, floors: true },
  { tool: 'jest', names: /^jest\.config\.\w+$/, sections: { 'package.json': /^jest\./ }, floors: true },
  { tool: 'stryker', names: /^\.?stryker\.conf(ig)?\.\w+$/, floors: true },
  { tool: 'markdownlint-cli2', names: /^\.markdownlint(ignore|(-cli2)?\.\w+)$/ },
  { tool: 'rumdl', names: /^\.?rumdl\.toml$/, sections: python('rumdl') },
  {
    tool: 'cspell',
    names: /^\.?c[sS]pell(\.config)?\.(jsonc?|ya?ml|toml|[cm]?[jt]s)$/,
    sections: { 'package.json': /^cspell\./ },
  },
  {
    tool: 'typos',
    names: /^[._]?typos\.toml$/,
    sections: { ...python('typos'), 'Cargo.toml': /^\w+\.metadata\.typos\./ },
  },
  { tool: 'vale', names: /^[._]?vale\.ini$/ },
  { tool: 'golangci-lint', names: /^\.golangci\.(ya?ml|toml|json)$/ },
  { tool: 'staticcheck', names: /^staticcheck\.conf$/ },
  { tool: 'go', names: /^go\.work$/, standalone: true },
  {
    tool: 'cargo',
    sections: {
      'Cargo.toml':
        /^(?=(workspace\.)?(lints\.|members|default-members)|workspace\.exclude|\w+\.metadata\.cargo-machete|(lib|bin|test)\b.*\.(doc)?test$|package\.autotests)/,
    },
    standalone: true,
  },
  { tool: 'clippy', names: /^\.?clippy\.toml$/ },
  { tool: 'rustfmt', names: /^\.?rustfmt\.toml$/ },
  { tool: 'nextest', names: /^nextest\.toml$/ },
  { tool: 'cargo-deny', names: /^\.?deny\.toml$/ },
  { tool: 'cargo-mutants', names: /^mutants\.toml$/ },
  { tool: 'ruff', names: /^\.?ruff\.toml$/, sections: python('ruff') },
  { tool: 'mypy', names: /^\.?mypy\.ini$/, sections: python('mypy') },
  { tool: 'basedpyright', names: /^pyrightconfig\.json$/, sections: python('(based)?pyright') },
  {
    tool: 'pytest',
    names: /^(\.?pytest\.(ini|toml)|\.coveragerc)$/,
    sections: python('(pytest|coverage)'),
    floors: true,
  },
  { tool: 'tflint', names: /^\.tflint\.hcl$/ },
  { tool: 'trivy', names: /^(trivy\.yaml|\.trivyignore(\.yaml)?)$/ },
  { tool: 'shellcheck', names: /^\.?shellcheckrc$/ },
  {
    tool: 'workspace',
    sections: { 'pnpm-workspace.yaml': /^(?=packages$|auditConfig\.)/, 'package.json': /^(?=workspaces)/ },
    standalone: true,
  },
  { tool: 'search', names: /^\.ignore$/ },
];

const STRUCTURE_RULE: Family = { tool: 'ast-grep', standalone: true };

/** The part of a shared file that is the family's. `undefined` for a file that is all its own. */
export function sectionIn({ sections = {} }: Family, file: string): RegExp | undefined {
  const name = path.posix.basename(file).replace(/\.[cm]?[jt]s$/, '');
  return Object.hasOwn(sections, name) ? sections[name] : undefined;
}

export function familiesOf(file: string): Family[] {
  if (/(^|\/)rules\/.*\.ya?ml$/.test(file) && !/[/_-](tests?|snapshots?)[/_.]/.test(file)) return [STRUCTURE_RULE];
  const name = path.posix.basename(file);
  return FAMILIES.filter((family) => family.names?.test(name) || sectionIn(family, file));
}
