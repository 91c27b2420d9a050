import type { Spend } from '../shared/files.ts';
import { fieldsOf, isKnown, unknownValue } from '../shared/values.ts';

export interface MakeVariable {
  readonly value: string;
  /** It was set with `:=`, so its value is not expanded again. */
  readonly isExpanded: boolean;
}

export interface Assignment {
  readonly name: string;
  readonly operator: string;
  readonly value: string;
}

const BUILT_IN = { MAKE: 'make', CURDIR: '.', PWD: '.', RM: 'rm -f', CC: 'cc', CXX: 'g++', SHELL: '/bin/sh' };
const ALWAYS_SET = /^(HOME|PATH|USER|MAKEFILE_LIST|MAKECMDGOALS|[*?%|+]|[@<^*][DF])$/;
const MAX_DEPTH = 100;

/** The index of the first of `characters` that is outside every `$(…)`, or -1. */
export function indexOutside(text: string, characters: string): number {
  for (let index = 0; index < text.length; index++) {
    if (text[index] === '$') index = endOfReference(text, index);
    else if (text.startsWith(String.raw`\:`, index)) index++;
    else if (characters.includes(text.charAt(index))) return index;
  }
  return -1;
}

/** The index of the last character of the reference whose `$` is at `start`. */
function endOfReference(text: string, start: number): number {
  const open = text[start + 1];
  if (open !== '(' && open !== '{') return start + 1;
  const close = open === '(' ? ')' : '}';
  let depth = 0;
  for (let index = start + 1; index < text.length; index++) {
    if (text[index] === open) depth++;
    else if (text[index] === close && --depth === 0) return index;
  }
  return text.length;
}

export function splitArguments(text: string): string[] {
  const parts: string[] = [];
  let rest = text;
  for (let comma = indexOutside(rest, ','); comma >= 0; comma = indexOutside(rest, ',')) {
    parts.push(rest.slice(0, comma));
    rest = rest.slice(comma + 1);
  }
  return [...parts, rest];
}

/** The variables of a makefile, or of one target in it. */
export class MakeVariables {
  /** A file that could not be read may set any variable. */
  isIncomplete = false;
  readonly #own = new Map<string, MakeVariable>();
  readonly #parent: MakeVariables | undefined;
  readonly #spend: Spend;

  constructor(spend: Spend, parent?: MakeVariables) {
    this.#spend = spend;
    this.#parent = parent;
    if (!parent) for (const [name, value] of Object.entries(BUILT_IN)) this.set(name, value);
  }

  /** A scope whose changes do not reach this one. */
  child(): MakeVariables {
    return Object.assign(new MakeVariables(this.#spend, this), { isIncomplete: this.isIncomplete });
  }

  get(name: string): MakeVariable | undefined {
    return this.#own.get(name) ?? this.#parent?.get(name);
  }

  set(name: string, value: string): void {
    this.#own.set(name, { value, isExpanded: true });
  }

  assign({ name, operator, value }: Assignment): void {
    const old = this.get(name);
    if (operator === '?=' && old) return;
    if (operator === '!=') this.set(name, this.expand(`$(shell ${value})`));
    else if (operator.startsWith(':')) this.set(name, this.expand(value));
    else if (operator === '+=' && old) {
      const added = old.isExpanded ? this.expand(value) : value;
      this.#own.set(name, { ...old, value: old.value === '' ? added : `${old.value} ${added}` });
    } else this.#own.set(name, { value, isExpanded: false });
  }

  /** `active` holds the references that are being expanded. */
  expand(text: string, active: readonly string[] = []): string {
    let result = '';
    let position = 0;
    for (let start = text.indexOf('$'); start >= 0; start = text.indexOf('$', position)) {
      const end = endOfReference(text, start);
      const body = end === start + 1 ? text.charAt(end) : text.slice(start + 2, end);
      const value = body === '$' ? '$' : this.#reference(body, text[end + 1] === '/', active);
      this.#spend(value.length + body.length);
      result += text.slice(position, start) + value;
      position = end + 1;
    }
    return result + text.slice(position);
  }

  #reference(body: string, startsPath: boolean, active: readonly string[]): string {
    if (active.includes(body) || active.length > MAX_DEPTH) return unknownValue(body);
    const inner = [...active, body];
    const [, called, args = ''] = /^([a-z-]+)\s+(.*)$/s.exec(body) ?? [];
    if (called) return this.#call(called, args, inner) ?? unknownValue(`make_${called}`);
    const name = this.expand(body, inner);
    const variable = this.get(name);
    if (variable) return variable.isExpanded ? variable.value : this.expand(variable.value, inner);
    // What the file does not set comes from the environment. Most often it is an option that nobody gives.
    const isSetElsewhere = this.isIncomplete || startsPath || ALWAYS_SET.test(name) || /[:$]/.test(name);
    return isSetElsewhere ? unknownValue(name) : '';
  }

  #call(name: string, text: string, active: readonly string[]): string | undefined {
    const expand = (part = ''): string => this.expand(part, active);
    if (name === 'shell') return text.trim() === 'pwd' ? '.' : `$(${expand(text).trim()})`;
    if (name === 'info' || name === 'warning') return '';
    if (name === 'strip') return fieldsOf(expand(text)).join(' ');
    const [first, ...rest] = splitArguments(text);
    if (name !== 'if' && name !== 'call') return undefined;
    const subject = expand(first).trim();
    if (!isKnown(subject)) return undefined;
    if (name === 'if') return expand(subject === '' ? rest.slice(1).join(',') : rest[0]);
    const scope = this.child();
    for (let index = 0; index < 9; index++) scope.set(`${index + 1}`, expand(rest[index]));
    return scope.expand(`$(${subject})`, active);
  }
}
