import { lex } from '../../lib/formats/lex.ts';
import { type Syntax, syntaxOf } from '../../lib/formats/syntax.ts';

export interface Assertion {
  /** As it is written, on one line. */
  readonly text: string;
  /** Without layout and quotes, so that a formatter does not change it. */
  readonly key: string;
  /** Without values and variables either, so that it outlasts a rename or a move into a table of cases. */
  readonly shape: string;
  /** What it may be about: its arguments, or the sides of its comparison. */
  readonly operands: readonly string[];
  /** `loose` passes for many values, and `void` is about none of the code's. */
  readonly grip: 'exact' | 'loose' | 'void' | 'other';
}

const STARTS: Readonly<Partial<Record<Syntax, RegExp>>> = {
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

const COMPARISON = /===?|!==?|[<>]=?| is not | is | in /;
const VALUE = /"+|(?<![\w.])\w+(?![\w(!])/g;

const squeezed = (text: string): string => text.replaceAll(/[\s;'"`]|,(?=\s*[)\]}])/g, '');

/** The blanked code from `start` on, with all that is inside brackets as `\0`, up to where the assertion ends. */
function outline(code: string, start: number, isStatement: boolean): string {
  const goesOn = /\s*(?:\.\s*\w+\s*)+(?:<[^()]*>)?\(/y;
  let [depth, flat] = [0, ''];
  for (let index = start; index < code.length; index += 1) {
    const character = code.charAt(index);
    if (isStatement && depth === 0 && /[\n,]/.test(character)) break;
    if (')]}'.includes(character)) depth -= 1;
    flat += depth > 0 ? '\0' : character;
    if ('([{'.includes(character)) depth += 1;
    if (isStatement || depth > 0 || character !== ')') continue;
    goesOn.lastIndex = index + 1;
    if (!goesOn.test(code)) break;
  }
  return flat;
}

/** Where each argument between `start` and `end` is. */
function operandSpans(code: string, start: number, end: number): [start: number, end: number][] {
  const spans: [number, number][] = [];
  const inside = code.slice(0, end).replaceAll('\n', ' ');
  for (let from = start; from < end; from = (spans.at(-1)?.[1] ?? end) + 1) {
    spans.push([from, from + outline(inside, from, true).length]);
  }
  return spans;
}

function gripOf(call: string, key: string, blankedOperands: readonly string[]): Assertion['grip'] {
  const [first = ''] = blankedOperands;
  // Its arguments are only a message.
  if (/^t\.(Error|Fatal)/.test(call)) return 'other';
  if (blankedOperands.flatMap((each) => each.split(COMPARISON)).every((side) => CONSTANT.test(side.trim())))
    return 'void';
  if (MATCHES_ANYTHING.test(key)) return 'loose';
  const isCondition = /^(assert!?|assert\.ok)(\(|$)/.test(call);
  if (isCondition ? first.includes('==') && !first.includes('!==') : EXACT.test(call))
    return BOOLEAN.test(key) ? 'other' : 'exact';
  return isCondition || LOOSE.test(call) ? 'loose' : 'other';
}

function assertionAt(text: string, code: string, isStatement: boolean): Assertion {
  const flat = outline(code, 0, isStatement);
  const [from, to] = isStatement ? ['assert'.length, code.length] : [flat.indexOf('(') + 1, flat.indexOf(')')];
  const spans = operandSpans(code, from, to);
  const blanked = spans.map((span) => code.slice(...span));
  const call = isStatement ? 'assert' : flat.replaceAll(/\s/g, '').replaceAll(/\0+/g, '…');
  const key = squeezed(text);
  return {
    text: text.replaceAll(/\s+/g, ' '),
    key,
    shape: code.replaceAll(VALUE, '_').replaceAll(/[\s,]/g, ''),
    operands: spans.flatMap((span) => text.slice(...span).split(COMPARISON)).map(squeezed),
    grip: gripOf(call, key, blanked),
  };
}

export interface Body {
  readonly assertions: readonly Assertion[];
  /** The functions that it calls outside those. */
  readonly calls: ReadonlySet<string>;
}

/** Finds the assertions of the usual libraries of JavaScript, Go, Rust and Python in a piece of a file. */
export function readBody(file: string, text: string): Body {
  const syntax = syntaxOf(file);
  const starts = syntax && STARTS[syntax];
  if (!starts) return { assertions: [], calls: new Set() };
  const { code } = lex(text, syntax);
  const assertions: Assertion[] = [];
  let [end, rest] = [0, ''];
  for (const { 0: word, index } of code.matchAll(starts)) {
    if (index < end) continue;
    const isStatement = syntax === 'python' && word === 'assert';
    rest += code.slice(end, index);
    end = index + outline(code, index, isStatement).length;
    assertions.push(assertionAt(text.slice(index, end), code.slice(index, end), isStatement));
  }
  return { assertions, calls: new Set((rest + code.slice(end)).match(/(?<![\w.])[\w.]+!?(?=\()/g)) };
}
