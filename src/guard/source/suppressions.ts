import type { Comment } from './lex.ts';

export interface Suppression {
  /** The directive, less its rules and its reason. Spellings that mean the same share one. */
  readonly directive: string;
  /** Empty for every rule. */
  readonly rule: string;
  /** As written. */
  readonly text: string;
  readonly offset: number;
}

/** By the name that a move keeps. Each matches from the start of a comment, and captures the rules it names. */
const DIRECTIVES: Readonly<Record<string, RegExp>> = {
  'ts-line': /^@ts-(?:ignore|expect-error)\b/,
  'ts-file': /^@ts-nocheck\b/,
  'eslint-line': /^(?:es|ox)lint-disable-(?:next-)?line\b(.*?)(?:\s--.*)?$/,
  'eslint-file': /^(?:es|ox)lint-disable(?![\w-])(.*?)(?:\s--.*)?$/,
  'eslint-rule': /^eslint\s+(["']?[\w@/-]+["']?\s*:\s*\[?\s*["']?(?:off|warn|0|1)\b.*)/,
  'biome-line': /^biome-ignore\s+([^\s:]*)/,
  'biome-file': /^biome-ignore-(?:all|start)\s+([^\s:]*)/,
  'ast-grep': /^ast-grep-ignore\b(?::(.*?)(?:\s--.*)?$)?/,
  'fallow-line': /^fallow-ignore-(?:next-)?line\b(.*?)(?:\s--.*)?$/,
  'fallow-file': /^fallow-ignore-file\b(.*?)(?:\s--.*)?$/,
  'coverage-line': /^(?:v8|c8|istanbul|node:coverage)\s+ignore\s+(?:next|if|else)\b|^pragma:\s*no\s*(?:cover|branch)/,
  'coverage-range': /^(?:v8|c8|istanbul|node:coverage)\s+(?:ignore\s+(?:start|file)|disable)\b/,
  stryker: /^Stryker\s+disable\b(?:\s+next-line)?([^:]*)/,
  format: /^(?:prettier-ignore(?!-end)|oxfmt-ignore|(?:fmt|isort):\s*(?:off|skip))/,
  'spell-line': /^(?:c?spell|spell-?checker)\s*::?\s*disable-(?:next-line|next|line)\b/i,
  'spell-range': /^(?:c?spell|spell-?checker)\s*::?\s*(?:disable(?![\w-])|off\b|ignoreRegExp)/i,
  'markdown-line': /^(?:markdownlint|rumdl)-disable-(?:next-)?line\b(.*)/,
  'markdown-range': /^(?:markdownlint|rumdl)-(?:disable(?:-file)?|configure-file)(?![\w-])(.*)/,
  vale: /^vale\s+(?:off\b|(\S+)\s*=\s*NO)/,
  nolint: /^nolint\b(?::\s*([\w-]+(?:\s*,\s*[\w-]+)*))?/,
  'staticcheck-line': /^lint:ignore\s+(\S+)/,
  'staticcheck-file': /^lint:file-ignore\s+(\S+)/,
  gosec: /^(?:#?nosec|gosec:disable)\b((?:[\s,]+[GB]\d+)*)/,
  revive: /^revive:disable[\w-]*(?::(\S+))?/,
  'go-build': /^go:build\s+(?:ignore|never|false)\b/,
  noqa: /^noqa\b(?::\s*([A-Z]+\d+(?:[\s,]+[A-Z]+\d+)*))?/i,
  'noqa-file': /^(?:ruff|flake8):\s*(?:noqa\b(?::\s*([A-Z]+\d+(?:[\s,]+[A-Z]+\d+)*))?|disable\b)/i,
  'python-types': /^(?:type|pyright|ty):\s*ignore\b(?:\[([^\]]*)\])?/,
  'python-types-file': /^(?:mypy:\s*((?:ignore|disable|allow|no)\S*)|pyright:\s*(basic|\w+\s*=\s*(?:false|none)))/,
  pylint: /^pylint:\s*(?:disable(?:-next)?\s*=\s*([\w\s,-]+)|skip-file)/,
  shellcheck: /^shellcheck\s.*?\bdisable=(\S+)/,
  tflint: /^tflint-ignore:\s*([\w\s,]+)/,
  'tflint-file': /^tflint-ignore-file:\s*([\w\s,]+)/,
  trivy: /^(?:trivy|tfsec):ignore:(\S+)/,
};

const ANY_DIRECTIVE = new RegExp(
  Object.values(DIRECTIVES)
    .map(({ source }) => source.replaceAll(/(?<=^|\|)\^/g, ''))
    .join('|'),
  'im',
);

/** One quick test that turns away nearly every comment, and most files. */
export function mayHoldDirective(text: string): boolean {
  return ANY_DIRECTIVE.test(text);
}

function eachRule(suppression: Omit<Suppression, 'rule'>, list: string = ''): Suppression[] {
  const rules = list.split(/[\s,]+/).filter((rule) => rule !== '' && rule !== 'all');
  return (rules.length > 0 ? rules : ['']).map((rule) => ({ ...suppression, rule }));
}

export function commentSuppressions(comments: readonly Comment[]): Suppression[] {
  return comments.flatMap(({ text: whole, offset }) =>
    // One comment may hold several, as in `# type: ignore  # noqa`.
    whole.split(/\s(?:#|\/\/)/).flatMap((part) => {
      const text = part
        .replace(/^[\s*/!]+/, '')
        .replaceAll(/\s+/g, ' ')
        .trim();
      if (!mayHoldDirective(text)) return [];
      return Object.entries(DIRECTIVES).flatMap(([directive, pattern]) => {
        const match = pattern.exec(text);
        return match ? eachRule({ directive, text, offset }, match[1] ?? match[2]) : [];
      });
    }),
  );
}

const LINT_ATTRIBUTE = /\b(?:allow|expect)\s*\(([^()]*)\)|\b(rustfmt::skip|mutants::skip|coverage\s*\(\s*off)/g;

/** Rust silences a lint with an attribute. `code` has its strings and comments blanked. */
export function attributeSuppressions(code: string): Suppression[] {
  return [...code.matchAll(/#(!?)\[[^\]]*\]/g)].flatMap(({ 0: attribute, 1: inner, index: offset }) =>
    [...attribute.matchAll(LINT_ATTRIBUTE)].flatMap(([, lints, other]) => {
      const text = attribute.replaceAll(/,?\s*reason\s*=\s*"+,?/g, '').replaceAll(/\s+/g, ' ');
      return eachRule({ directive: `rust${inner}`, text, offset }, other ?? lints?.replace(/reason\s*=\s*"+/, ''));
    }),
  );
}
