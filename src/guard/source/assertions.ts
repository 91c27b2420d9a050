import { lex } from '../../lib/formats/lex.ts';
import { type Syntax, syntaxOf } from '../../lib/formats/syntax.ts';

export interface Assertion {
  /** Where it starts, in the text that was read. */
  readonly offset: number;
  /** The assertion as it is written, on one line. */
  readonly text: string;
  /** The text without whitespace and quotes, so that a formatter does not change it. */
  readonly key: string;
  /** The text without values and variables either, so that it survives a rename or a move into a table of cases. */
  readonly shape: string;
  /** Its arguments, or the sides of its comparison. One of them is the value under test. */
  readonly operands: readonly string[];
  /** A `loose` assertion passes for many values. A `constant` one tests only literals, as `expect(true)` does. */
  readonly strictness: 'exact' | 'loose' | 'constant' | 'other';
}

const ASSERTION_START: Readonly<Partial<Record<Syntax, RegExp>>> = {
  js: /(?<![\w.$])(?:expect(?:\.soft)?|(?:t\.)?assert(?:\.\w+)*)(?=\s*\()/g,
  go: /\b(?:t\.(?:Error|Fatal)f?|(?:assert|require)\.\w+)(?=\()/g,
  rust: /\bassert(?:_\w+)?!(?=\s*\()/g,
  python: /(?<![\w.])(?:assert\b|self\.assert\w+(?=\()|pytest\.raises(?=\())/g,
};

/** These match a call whose arguments are left out, as in `expect(…).toBe(…)`. */
const EXACT =
  /(?<!not)\.to(Be|Equal|StrictEqual|HaveLength|HaveBeenCalled(With|Times)|Throw(Error)?)\(…\)$|(?<!not)\.toBe(Null|Undefined)\(\)$|^[\w.]*(?<![nN]ot\w*)(Equal|\.equal|EqualError|ErrorIs|_eq!|\.Len)\(/;
const LOOSE =
  /\.not\.toBe(Null|Undefined)\(\)$|(?<!not)\.to(Be(Defined|Truthy|Falsy|CloseTo|InstanceOf|TypeOf|(Greater|Less)Than\w*)|Contain(Equal)?|Match(Object)?|HaveProperty)\(…?\)$|(?<!not)\.to(HaveBeenCalled|Throw(Error)?)\(\)$|^[\w.]*(assert!?|\.ok|\.match|\.Error|True|NotNil|NotEmpty|NotZero|Contains|IsNotNone|assertIn)\(/;
const MATCHES_ANYTHING = /\.to\w+\(expect\.any(thing)?\(\w*\)\)$/;
/** To swap `toBe(true)` for `toBeTruthy()` is a matter of style. */
const BOOLEAN = /\b(true|false)\)*$/i;
const CONSTANT = /^(true|false|True|"*|\d+|t)$/;

const ALWAYS_TRUE = /(?:\bor|\|\|)\s*(?:[tT]rue|1)\s*$|^\s*(?:[tT]rue|1)\s*(?:or\b|\|\|)/;
/** `expect(a).toBe(a)`, `assert a == a` and the like, as keys. A call may give another value each time. */
const WITH_ITSELF =
  /^(?:expect\(([\w.]+)\)\.to(?:Be|Equal|StrictEqual)\(\1\)|assert([\w.]+)==\2|assert_eq!\(([\w.]+),\3\))$/;

const COMPARISON = /===?|!==?|[<>]=?| is not | is | in /;
const VALUE = /"+|(?<![\w.])\w+(?![\w(!])/g;

const withoutFormatting = (text: string): string => text.replaceAll(/[\s;'"`]|,(?=\s*[)\]}])/g, '');

/**
 * Returns the expression at `start`, with all that is inside its brackets replaced by `\0`. A statement ends at a comma
 * or a line break, and a call ends with its chain. `code` has its strings and comments blanked.
 */
function maskedExpression(code: string, start: number, isStatement: boolean): string {
  const chainedCall = /\s*(?:\.\s*\w+\s*)+(?:<[^()]*>)?\(/y;
  let [depth, masked] = [0, ''];
  for (let index = start; index < code.length; index += 1) {
    const character = code.charAt(index);
    if (isStatement && depth === 0 && /[\n,]/.test(character)) break;
    if (')]}'.includes(character)) depth -= 1;
    masked += depth > 0 ? '\0' : character;
    if ('([{'.includes(character)) depth += 1;
    if (isStatement || depth > 0 || character !== ')') continue;
    chainedCall.lastIndex = index + 1;
    if (!chainedCall.test(code)) break;
  }
  return masked;
}

/** Finds the offsets of each argument between `start` and `end`. */
function operandSpans(code: string, start: number, end: number): [start: number, end: number][] {
  const spans: [number, number][] = [];
  const inside = code.slice(0, end).replaceAll('\n', ' ');
  for (let from = start; from < end; from = (spans.at(-1)?.[1] ?? end) + 1) {
    spans.push([from, from + maskedExpression(inside, from, true).length]);
  }
  return spans;
}

function strictnessOf(call: string, key: string, blankedOperands: readonly string[]): Assertion['strictness'] {
  const [first = ''] = blankedOperands;
  // The arguments of Go's `t.Error` and `t.Fatal` are only a message.
  if (/^t\.(Error|Fatal)/.test(call)) return 'other';
  const sides = blankedOperands.flatMap((operand) => operand.split(COMPARISON));
  if (sides.every((side) => CONSTANT.test(side.trim()))) return 'constant';
  if (ALWAYS_TRUE.test(first) || WITH_ITSELF.test(key)) return 'constant';
  if (MATCHES_ANYTHING.test(key)) return 'loose';
  const isCondition = /^(assert!?|assert\.ok)(\(|$)/.test(call);
  const isExact = isCondition ? first.includes('==') && !first.includes('!==') : EXACT.test(call);
  if (isExact) return BOOLEAN.test(key) ? 'other' : 'exact';
  return isCondition || LOOSE.test(call) ? 'loose' : 'other';
}

function assertionAt(text: string, code: string, isStatement: boolean): Omit<Assertion, 'offset'> {
  const masked = maskedExpression(code, 0, isStatement);
  const [from, to] = isStatement ? ['assert'.length, code.length] : [masked.indexOf('(') + 1, masked.indexOf(')')];
  const spans = operandSpans(code, from, to);
  const blanked = spans.map((span) => code.slice(...span));
  const call = isStatement ? 'assert' : masked.replaceAll(/\s/g, '').replaceAll(/\0+/g, '…');
  const key = withoutFormatting(text);
  return {
    text: text.replaceAll(/\s+/g, ' '),
    key,
    shape: code.replaceAll(VALUE, '_').replaceAll(/[\s,]/g, ''),
    operands: spans.flatMap((span) => text.slice(...span).split(COMPARISON)).map(withoutFormatting),
    strictness: strictnessOf(call, key, blanked),
  };
}

export interface TestBody {
  readonly assertions: readonly Assertion[];
  /** The functions that the test calls outside its assertions. */
  readonly calls: ReadonlySet<string>;
}

/** Finds the assertions of the usual libraries of JavaScript, Go, Rust and Python in a piece of a file. */
export function readBody(file: string, text: string): TestBody {
  const syntax = syntaxOf(file);
  const starts = syntax && ASSERTION_START[syntax];
  if (!starts) return { assertions: [], calls: new Set() };
  const { code } = lex(text, syntax);
  const assertions: Assertion[] = [];
  let [end, outside] = [0, ''];
  for (const { 0: word, index } of code.matchAll(starts)) {
    if (index < end) continue;
    const isStatement = syntax === 'python' && word === 'assert';
    outside += code.slice(end, index);
    const masked = maskedExpression(code, index, isStatement);
    end = index + masked.length;
    // `expect(a)` checks nothing by itself, and nor does a matcher that is never called. Chai's getters do.
    const isBare =
      syntax === 'js' &&
      masked.replaceAll('\0', '') === 'expect()' &&
      !/^\s*\.\s*(to|not\.to|should)\b/.test(code.slice(end, end + 200));
    if (!isBare)
      assertions.push({ ...assertionAt(text.slice(index, end), code.slice(index, end), isStatement), offset: index });
  }
  return { assertions, calls: new Set((outside + code.slice(end)).match(/(?<![\w.])[\w.]+!?(?=\()/g)) };
}
