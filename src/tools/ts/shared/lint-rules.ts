// What ESLint's rules and their ports to oxlint have in common.
import type { Finding } from '../../../model/finding.ts';
import { sizesIn } from '../../shared/measures.ts';

const MEASURES = /max-|complexity|no-duplicate-string|no-large-snapshots/;

/** The words that come just before a size. A message also gives the limit, in other words. */
const SIZE_LEAD_INS = [
  String.raw`(?:too many [a-z ]+|nested too deeply|conditional operators) \(`,
  '(?:complexity|length|depth) of ',
  '(?:complexity|cases) from ',
  'this (?:line|file|function) has ',
  'this literal ',
  'but (?:found|was|it was) ',
];
const SIZE = new RegExp(String.raw`(?:${SIZE_LEAD_INS.join('|')})(\d+)`, 'i');

const MAY_QUOTE_SECRET = /secret|password|credential/;

/** The size that a rule measured, and whether it may quote a secret. `text` is all that the rule said. */
export function ruleTraits(rule: string, text: string): Pick<Finding, 'sizes' | 'isSensitive'> {
  const sizes = MEASURES.test(rule) ? sizesIn(text, SIZE) : undefined;
  return { ...(sizes && { sizes }), ...(MAY_QUOTE_SECRET.test(rule) && { isSensitive: true }) };
}
