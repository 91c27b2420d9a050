import type { Finding } from '../../../model/finding.ts';
import { withoutNumbers } from '../../shared/parsing.ts';

/** Drops quoted types and lists of missing properties from a message, since edits elsewhere change them. */
function stableMessageOf(message: string): string {
  return withoutNumbers(
    message
      .replace(/'.*'/, "'…'")
      .replace(/: [^']*$/, '')
      .replace(/\. Did you mean.*/, '.'),
  );
}

const UNNAMED = '…';
const PRIMITIVE = /^(?:string|number|boolean|bigint|symbol|null|undefined|void|never|unknown|any|object)(?:\[\])*$/;
/** The language's own generic types with one parameter. They cannot be renamed or extended. */
const CONTAINER = /^(Promise|Array|ReadonlyArray|Set|ReadonlySet)<([^<>]*)>$/;

/** Replaces each match of `innermost` with `…`, and then those that enclosed it. */
function withoutNested(text: string, innermost: RegExp): string {
  const shorter = text.replaceAll(innermost, UNNAMED);
  return shorter === text ? text : withoutNested(shorter, innermost);
}

/** A literal counts as its primitive, since a named union of literals is often printed in full. */
function memberShape(member: string): string {
  const widened = member
    .replace(/^readonly /, '')
    .replace(/^-?\d[\d.e+-]*n$/, 'bigint')
    .replace(/^-?\d[\d.e+-]*/, 'number')
    .replace(/^(?:true|false)\b/, 'boolean');
  return PRIMITIVE.test(widened) ? widened : UNNAMED;
}

/** Keeps the primitives of a type or a union, in a fixed order. Every other type becomes `…`. */
function shapeOf(type: string): string {
  const [, container, argument] = CONTAINER.exec(type) ?? [];
  if (argument !== undefined) return `${container}<${shapeOf(argument)}>`;
  // TypeScript cuts a long type short, which can leave a bracket open.
  const flat = withoutNested(type.replaceAll('=>', '→'), /<[^<>]*>|\([^()]*\)|\[[^[\]]+\]/g).replace(
    /[<({→].*/,
    UNNAMED,
  );
  // It also leaves out the middle of a long union.
  const members = flat.split(' | ').filter((member) => !member.startsWith('...'));
  return [...new Set(members.map(memberShape))].toSorted().join(' | ');
}

const QUOTED = /(?<!\w)'([^']*)'/g;
const BEFORE_TYPE = /(?:\btypes?|' and|constraint) $/i;
const BEFORE_MISSING = /(?:Cannot find [a-z ]+|exported member(?: named)?|file for module|shorthand property) $/;
const AFTER_MISSING = /^ (?:does not exist|is missing in)/;

/** The primitive types in a message, and the name, property or module that it says is missing. */
function detailOf(message: string): string | undefined {
  const sentence = message.replace(/(?:\n|\. Did you mean|\. Do you need).*/s, '');
  // A string literal or an inline object type may hold quotes of its own.
  const plain = withoutNested(sentence.replaceAll(/"(?:[^"\\]|\\.)*"/g, 'string'), /\{[^{}]*\}/g);
  const parts = [...plain.matchAll(QUOTED)].flatMap(({ 0: whole, 1: quoted = '', index }) => {
    const [before, after] = [plain.slice(0, index), plain.slice(index + whole.length)];
    // A relative import gains or loses its leading dots when its file moves.
    if (BEFORE_MISSING.test(before) || AFTER_MISSING.test(after)) return [quoted.replace(/^(?:\.\.?\/)+/, './')];
    return BEFORE_TYPE.test(before) ? [shapeOf(quoted)] : [];
  });
  return parts.length > 0 ? parts.join(', ') : undefined;
}

/** The fields by which the baseline knows an error of TypeScript's, whichever tool printed it. */
export function typeErrorIdentity(message: string): Pick<Finding, 'stableMessage' | 'detail'> {
  return { stableMessage: stableMessageOf(message), detail: detailOf(message) };
}
