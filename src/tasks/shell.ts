import path from 'node:path';

import { type Command, forEachChild, parse, type SyntaxNode, type Word, type WordPart } from 'unbash';

/** One command of a script, as the shell would start it. */
export interface ShellCommand {
  readonly text: string;
  readonly env: Readonly<Record<string, string>>;
  /** A glob stays one word, unexpanded, and so does a variable whose value is unknown. */
  readonly words: readonly string[];
  /** Where it runs, from the directory that the script starts in. */
  readonly directory: string;
  /** Its words do not say all that it does, as with a pipe, a loop or an unknown variable. */
  readonly isOpaque: boolean;
  /** It uses a variable or a function, so its text cannot run apart from its script. */
  readonly needsScript: boolean;
  /** It ends in `|| true`. */
  readonly cannotFail?: boolean;
  /** The simple commands inside an opaque one. */
  readonly parts: readonly ShellCommand[];
}

export interface ShellScript {
  readonly commands: readonly ShellCommand[];
  readonly syntaxError: string | undefined;
}

interface ShellState {
  readonly source: string;
  readonly args: readonly string[];
  readonly functions: Set<string>;
  variables: Record<string, string | undefined>;
  exported: Record<string, string>;
  directory: string;
}

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const ENV_SETTERS = /^(cross-env|env)$/;
const SILENCES = /^\d?(>&\d|&?> ?\/dev\/null)$/;
const ALL_ARGUMENTS = /^"?\$(\{[@*](:?-[^}]*)?\}|[@*])"?$/;

function descendantsOf(node: SyntaxNode): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  const visit = (child: SyntaxNode): void => {
    found.push(child);
    forEachChild(child, visit);
  };
  forEachChild(node, visit);
  return found;
}

function valueOfPart(part: WordPart, state: ShellState): string | undefined {
  const lookUp = (name: string): string | undefined =>
    /^[1-9]$/.test(name) ? (state.args[Number(name) - 1] ?? '') : state.variables[name];
  if (part.type === 'DoubleQuoted') return valueOfParts(part.parts, state);
  if (part.type === 'SimpleExpansion') return lookUp(part.text.slice(1));
  if (part.type === 'ParameterExpansion') {
    const { operation, parameter, prefix } = part;
    if (operation === undefined) return prefix === undefined ? lookUp(parameter) : undefined;
    const hasDefault = operation.type === 'Default' && /[-=]$/.test(operation.operator);
    return hasDefault ? lookUp(parameter) || valueOf(operation.operand, state) : undefined;
  }
  if (part.type === 'BraceExpansion' || part.type === 'ExtendedGlob') return part.text;
  return 'value' in part ? part.value : undefined;
}

function valueOfParts(parts: readonly WordPart[], state: ShellState): string | undefined {
  const values = parts.map((part) => valueOfPart(part, state));
  return values.includes(undefined) ? undefined : values.join('');
}

function valueOf(word: Word, state: ShellState): string | undefined {
  return word.parts ? valueOfParts(word.parts, state) : word.value;
}

/** The words that one word becomes. An unknown one gives `undefined`. */
function expand(word: Word, state: ShellState): (string | undefined)[] {
  if (ALL_ARGUMENTS.test(word.text)) return [...state.args];
  const value = valueOf(word, state);
  const isSplit = word.parts?.some(({ type }) => type === 'SimpleExpansion' || type === 'ParameterExpansion');
  return isSplit && value !== undefined ? value.split(/\s+/).filter(Boolean) : [value];
}

function assignmentsIn({ prefix, args }: Command, state: ShellState): Record<string, string | undefined> {
  const assignments = [...prefix, ...args].filter((node) => node.type === 'Assignment');
  return Object.fromEntries(
    assignments.map(({ name, value }) => [name, value.type === 'Word' ? valueOf(value, state) : undefined]),
  );
}

function knownOnly(variables: Readonly<Record<string, string | undefined>>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(variables).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
}

function opaque(node: SyntaxNode, state: ShellState, parts: readonly ShellCommand[]): ShellCommand {
  const inside = descendantsOf(node);
  const usesVariable = inside.some(({ type }) => type === 'SimpleExpansion' || type === 'ParameterExpansion');
  return {
    text: state.source.slice(node.pos, node.end),
    env: state.exported,
    words: [],
    directory: state.directory,
    isOpaque: true,
    needsScript: usesVariable || node.type === 'Function' || parts.some(({ needsScript }) => needsScript),
    parts,
  };
}

/** The simple commands inside a node. What they assign and where they `cd` do not last, since they may not run. */
function partsOf(node: SyntaxNode, state: ShellState): ShellCommand[] {
  const inner = { ...state, source: (node.type === 'Script' && node.source) || state.source };
  const parts: ShellCommand[] = [];
  forEachChild(node, (child) => {
    const commands = child.type === 'Command' ? simple(child, inner) : partsOf(child, inner);
    parts.push(...commands.flatMap((command) => (command.parts.length > 0 ? command.parts : command)));
  });
  return parts;
}

function simple(node: Command, state: ShellState): ShellCommand[] {
  const written = [node.name ?? [], node.args.filter((arg) => arg.type === 'Word')].flat();
  const values = written.flatMap((word) => expand(word, state).map((value) => ({ value, text: word.text })));
  const all = values.map(({ value, text }) => value ?? text);
  const assigned = assignmentsIn(node, state);
  const nested = partsOf(node, state);
  const [program, operand = '~'] = all;
  if (program === undefined || /^(export|local|readonly|declare)$/.test(program)) {
    state.variables = { ...state.variables, ...assigned };
    if (program === 'export') state.exported = { ...state.exported, ...knownOnly(assigned) };
    return nested.length > 0 ? [{ ...opaque(node, state, nested), needsScript: true }] : [];
  }
  if (program === 'cd' || program === 'pushd') {
    state.directory = path.isAbsolute(operand) ? operand : path.posix.join(state.directory, operand);
    return [];
  }
  const start = all.findIndex((word) => !ASSIGNMENT.test(word) && !ENV_SETTERS.test(word));
  const set = all.slice(0, start).flatMap((word) => (ASSIGNMENT.test(word) ? [word.split(/=(.*)/s, 2)] : []));
  const isUnknown = [...values.map(({ value }) => value), ...Object.values(assigned)].includes(undefined);
  const whole = opaque(node, state, []);
  const command = {
    ...whole,
    env: { ...state.exported, ...knownOnly(assigned), ...Object.fromEntries(set) },
    words: all.slice(start),
    isOpaque: isUnknown,
    needsScript: (isUnknown && whole.needsScript) || state.functions.has(program),
  };
  const isRedirected = node.redirects.some(({ pos, end }) => !SILENCES.test(state.source.slice(pos, end)));
  return nested.length > 0 || isRedirected ? [opaque(node, state, [command, ...nested])] : [command];
}

function commandsOf(node: SyntaxNode, state: ShellState): ShellCommand[] {
  const inTurn = (nodes: readonly SyntaxNode[]): ShellCommand[] => nodes.flatMap((each) => commandsOf(each, state));
  if (node.type === 'Command') return simple(node, state);
  if (node.type === 'Statement') return commandsOf(node.command, state);
  if (node.type === 'Script' || node.type === 'CompoundList') return inTurn(node.commands);
  if (node.type === 'BraceGroup') return commandsOf(node.body, state);
  if (node.type === 'Subshell') return commandsOf(node.body, { ...state });
  if (node.type === 'Function') state.functions.add(node.name.value);
  if (node.type === 'AndOr' && !node.operators.slice(0, -1).includes('||')) {
    const last = node.commands.at(-1);
    const fallback = node.operators.at(-1) === '||' && last ? state.source.slice(last.pos, last.end) : undefined;
    if (fallback === undefined) return inTurn(node.commands);
    if (/^exit( [1-9]\d*| \$\?)?$/.test(fallback)) return inTurn(node.commands.slice(0, -1));
    // `lint || failed=1` only puts the failure off.
    const flag = ASSIGNMENT.exec(fallback)?.[1];
    if (flag !== undefined) {
      state.variables = { ...state.variables, [flag]: undefined };
      return inTurn(node.commands.slice(0, -1));
    }
    if (/^(true|exit 0|:|echo [^>]*)$/.test(fallback))
      return inTurn(node.commands.slice(0, -1)).map((command) => Object.assign(command, { cannotFail: true }));
  }
  return [opaque(node, state, partsOf(node, state))];
}

/** Reads the commands of a script, in order. `args` are its own arguments. */
export function parseShell(
  source: string,
  variables: Readonly<Record<string, string>> = {},
  args: readonly string[] = [],
): ShellScript {
  const text = source.replaceAll('\r\n', '\n');
  const script = parse(text);
  const state = { source: text, args, variables, functions: new Set<string>(), exported: {}, directory: '.' };
  return { commands: commandsOf(script, state), syntaxError: script.errors?.[0]?.message };
}
