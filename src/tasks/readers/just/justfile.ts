import path from 'node:path';

import { UserError } from '../../../model/errors.ts';
import type { TaskSource, Unread } from '../../task.ts';
import { hasFile, projectPath, textOf } from '../shared/files.ts';
import { stringOf, type Tokens, tokensAt } from './expressions.ts';

export interface JustRecipe {
  readonly name: string;
  /** The tokens of each attribute's arguments. */
  readonly attributes: ReadonlyMap<string, Tokens>;
  readonly parameters: Tokens;
  readonly dependencies: Tokens;
  /** Without its indentation. */
  readonly body: readonly string[];
}

export interface Justfile {
  readonly recipes: Map<string, JustRecipe>;
  readonly variables: Map<string, Tokens>;
  readonly exported: Set<string>;
  readonly settings: Map<string, Tokens>;
  readonly aliases: Map<string, string>;
  readonly unread: Unread[];
}

const OTHER_SYSTEMS = ['windows', 'macos', 'openbsd', 'freebsd', 'netbsd', 'dragonfly', 'android'];

/** Splits tokens into single ones and groups in brackets. */
export function groupsOf(tokens: Tokens): string[][] {
  const groups: string[][] = [];
  let depth = 0;
  for (const token of tokens) {
    if (depth === 0) groups.push([]);
    groups.at(-1)?.push(token);
    depth += Number(/^[([{]$/.test(token)) - Number(/^[)\]}]$/.test(token));
  }
  return groups;
}

function attributesIn(tokens: Tokens): [string, Tokens][] {
  const entries: [string, string[]][] = [];
  let startsEntry = true;
  for (const group of groupsOf(tokens.slice(1, -1))) {
    const [first = ''] = group;
    if (startsEntry) entries.push([first, []]);
    else if (first !== ',' && first !== ':') entries.at(-1)?.[1].push(...group);
    startsEntry = first === ',';
  }
  return entries;
}

function bodyAt(text: string, start: number): { body: string[]; end: number } {
  const pattern = /(?:(?:[ \t].*)?\n)*/y;
  pattern.lastIndex = start;
  const block = pattern.exec(text)?.[0] ?? '';
  const indent = /^([ \t]+)\S/m.exec(block)?.[1]?.length ?? 0;
  const lines = block
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split('\n');
  return { body: indent === 0 ? [] : lines.map((line) => line.slice(indent)), end: start + block.length };
}

/** Records a line that is not a recipe or an attribute. It gives `false` for any other. */
function declare(tokens: Tokens, { variables, exported, settings, aliases }: Justfile): boolean {
  const [keyword = '', name = ''] = tokens;
  const assigns = tokens.indexOf(':=');
  const value = tokens.slice(assigns + 1);
  if (tokens.includes(':')) return false;
  if (keyword === 'set' && assigns !== 1) settings.set(name, assigns < 0 ? ['true'] : value);
  else if (keyword === 'alias' && assigns === 2) aliases.set(name, value.join(''));
  else if (assigns > 0) variables.set(tokens[assigns - 1] ?? '', value);
  else return keyword === 'unexport';
  if (keyword === 'export') exported.add(name);
  return true;
}

/** Reads one file into `justfile`, and gives the files that it imports. */
function readInto(justfile: Justfile, file: string, project: TaskSource): string[] {
  const text = `${textOf(file, project)}\n`;
  const imports: string[] = [];
  let attributes = new Map<string, Tokens>();
  for (let position = 0; position < text.length;) {
    const start = position;
    const { tokens, end } = tokensAt(text, position);
    position = end;
    const [first, ...rest] = tokens[0] === '@' ? tokens.slice(1) : tokens;
    if (first === undefined) continue;
    if (first === '[') {
      attributes = new Map([...attributes, ...attributesIn(tokens)]);
      continue;
    }
    const colon = rest.indexOf(':');
    const isForLinux =
      attributes.has('linux') || attributes.has('unix') || !OTHER_SYSTEMS.some((system) => attributes.has(system));
    if (colon >= 0 && !rest.includes(':=')) {
      const { body, end: next } = bodyAt(text, position);
      position = next;
      const recipe = {
        name: first,
        attributes,
        parameters: rest.slice(0, colon),
        dependencies: rest.slice(colon + 1),
        body,
      };
      if (isForLinux) justfile.recipes.set(first, recipe);
    } else if (first === 'mod' && !rest.includes(':=')) {
      justfile.unread.push({ file, reason: `its module \`${rest.find((token) => token !== '?')}\` is not read` });
    } else if (first === 'import' && !rest.includes(':=')) {
      const name = stringOf(rest.at(-1) ?? '') ?? '';
      const target = projectPath(path.posix.dirname(file), name);
      if (target !== undefined && hasFile(target, project)) imports.push(target);
      else if (rest[0] !== '?')
        justfile.unread.push({ file, reason: `it imports ${name}, which is not a file of the project` });
    } else if (isForLinux && !declare(tokens, justfile)) {
      throw new UserError(
        `${file}:${text.slice(0, start).split('\n').length}: expected a recipe or an assignment. Fix the syntax there.`,
      );
    }
    attributes = new Map();
  }
  return imports;
}

const emptyJustfile = (): Justfile => ({
  recipes: new Map(),
  variables: new Map(),
  exported: new Set(),
  settings: new Map(),
  aliases: new Map(),
  unread: [],
});

function addMissing<Value>(target: Map<string, Value>, source: ReadonlyMap<string, Value>): void {
  for (const [name, value] of source) if (!target.has(name)) target.set(name, value);
}

/** A justfile with all that it imports. What a file declares wins over what it imports. */
export function readJustfile(file: string, project: TaskSource): Justfile {
  const whole = emptyJustfile();
  const files = new Set([file]);
  for (const next of files) {
    const part = { ...whole, recipes: new Map<string, JustRecipe>(), variables: new Map<string, Tokens>() };
    for (const imported of readInto(part, next, project)) files.add(imported);
    addMissing(whole.recipes, part.recipes);
    addMissing(whole.variables, part.variables);
  }
  return whole;
}
