import type { Comment } from '../../lib/formats/lex.ts';
import { SUPPRESSIONS } from '../../tools/precomputed.ts';

export interface Suppression {
  /** The name of the directive, without its rules or its reason. Spellings that mean the same share one name. */
  readonly directive: string;
  /** The rule that it silences, or empty when it silences every rule. */
  readonly rule: string;
  /** The suppression as it is written. */
  readonly text: string;
  readonly offset: number;
}

const DIRECTIVES = SUPPRESSIONS.flatMap(({ comments = {} }) => Object.entries(comments));
const ATTRIBUTES = SUPPRESSIONS.flatMap(({ attribute }) => (attribute ? new RegExp(attribute, 'g') : []));

const ANY_DIRECTIVE = new RegExp(
  DIRECTIVES.map(([, { source }]) => source.replaceAll(/(?<=^|\|)\^/g, '')).join('|'),
  'im',
);

/** A quick test that rules out nearly every comment, and most files, before any is parsed. */
export function mayHoldDirective(text: string): boolean {
  return ANY_DIRECTIVE.test(text);
}

function onePerRule(suppression: Omit<Suppression, 'rule'>, list: string = ''): Suppression[] {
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
      return DIRECTIVES.flatMap(([directive, pattern]) => {
        const match = pattern.exec(text);
        return match ? onePerRule({ directive, text, offset }, match[1]) : [];
      });
    }),
  );
}

/** Rust silences a lint with an attribute. `code` has its strings and comments blanked. */
export function attributeSuppressions(code: string): Suppression[] {
  return [...code.matchAll(/#(!?)\[[^\]]*\]/g)].flatMap(({ 0: attribute, 1: inner, index: offset }) =>
    ATTRIBUTES.flatMap((pattern) => [...attribute.matchAll(pattern)]).flatMap(([, lints]) => {
      const text = attribute.replaceAll(/,?\s*reason\s*=\s*"+,?/g, '').replaceAll(/\s+/g, ' ');
      return onePerRule({ directive: `rust${inner}`, text, offset }, lints?.replace(/reason\s*=\s*"+/, ''));
    }),
  );
}
