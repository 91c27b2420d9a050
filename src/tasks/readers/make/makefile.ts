import path from 'node:path';

import { matcher } from '../../../lib/fs/globs.ts';
import { UserError } from '../../../model/errors.ts';
import type { TaskSource, Unread } from '../../task.ts';
import { hasFile, projectPath, type Spend, textOf, workLimit } from '../shared/files.ts';
import { fieldsOf, isKnown, unknownValue } from '../shared/values.ts';
import { type Assignment, indexOutside, MakeVariables, splitArguments } from './variables.ts';

export interface MakeRule {
  readonly prerequisites: string[];
  readonly orderOnly: string[];
  /** Not yet expanded. */
  recipe: string[];
}

interface Conditional {
  /** Whether the current branch is read. `undefined` means that only running make can tell. */
  holds: boolean | undefined;
  /** Whether an earlier branch was. */
  wasTaken: boolean | undefined;
}

const MODIFIERS = /^(?:(?:export|override|private)\s+(?![:?+!]*=))*/;
const CONDITION = /^(else\s+)?if(n?)(eq|def)(?![\w-])\s*(.*)$/;

function assignmentIn(line: string): Assignment | undefined {
  const text = line.replace(MODIFIERS, '');
  const index = indexOutside(text, '=');
  const [, name = '', operator = ''] = /^(.*?)(:{0,3}=|[?+!]=)$/.exec(text.slice(0, index + 1)) ?? [];
  if (index < 0 || indexOutside(name.trim(), ': \t') >= 0) return undefined;
  return { name: name.trim(), operator, value: text.slice(index + 1).trimStart() };
}

function withoutComment(line: string): string {
  const masked = line.replaceAll(String.raw`\#`, '  ');
  const hash = indexOutside(masked, '#');
  return (hash < 0 ? line : line.slice(0, hash)).replaceAll(String.raw`\#`, '#');
}

/** Keeps a command substitution together, as one name that is not known. */
function namesIn(text: string): string[] {
  return fieldsOf(text.replace(/\$\(.*\)/s, unknownValue('make_shell')).replaceAll(String.raw`\:`, ':'));
}

/** A makefile with all that it includes, read as GNU make reads it before it runs anything. */
export class Makefile {
  readonly rules = new Map<string, MakeRule>();
  readonly variables: MakeVariables;
  readonly targetVariables = new Map<string, (Assignment & { isExported: boolean })[]>();
  readonly assigned = new Set<string>();
  readonly exported = new Set<string>();
  readonly unread: Unread[] = [];
  readonly spend: Spend;
  readonly #project: TaskSource;
  readonly #directory: string;
  readonly #included = new Set<string>();
  #conditionals: Conditional[] = [];
  /** The rules that a recipe's line would belong to, and whether their old recipe is still to be replaced. */
  #open: { rules: MakeRule[]; replaces: boolean } | undefined;

  constructor(file: string, project: TaskSource) {
    this.spend = workLimit(file);
    this.variables = new MakeVariables(this.spend);
    this.#project = project;
    this.#directory = path.posix.dirname(file);
    this.#read(file);
  }

  get #isSkipping(): boolean {
    return this.#conditionals.some(({ holds }) => holds === false);
  }

  get #isUncertain(): boolean {
    return this.#conditionals.some(({ holds }) => holds === undefined);
  }

  #read(file: string): void {
    this.#included.add(file);
    const depth = this.#conditionals.length;
    const lines = textOf(file, this.#project).split(/\n(?<=(?:^|[^\\])(?:\\\\)*\n)/);
    for (let index = 0; index < lines.length; index++) {
      const raw = lines[index] ?? '';
      this.spend(this.#conditionals.length);
      if (this.#open && raw.startsWith(this.variables.get('.RECIPEPREFIX')?.value[0] ?? '\t')) {
        if (!this.#isSkipping) this.#addRecipe(raw.slice(1));
        continue;
      }
      const joined = raw.replaceAll(/(?<![ \t])[ \t]*(\\\n[ \t]*)+/g, ' ').trimStart();
      const line = withoutComment(joined);
      if (/^define\s+(?![:?+!]*=)/.test(line.replace(MODIFIERS, ''))) index = this.#define(line, lines, index, file);
      else if (line.trim() === '' || this.#conditional(line.trim()) || this.#isSkipping) continue;
      else if (!this.#statement(line, joined, file)) {
        const number = [...lines.slice(0, index), ''].join('\n').split('\n').length;
        throw new UserError(
          `${file}:${number}: missing separator. Start a recipe's line with a tab, below its target.`,
        );
      }
    }
    if (this.#conditionals.length !== depth) throw new UserError(`${file}: an \`endif\` is missing. Add it.`);
    this.#open = undefined;
  }

  #addRecipe(line: string): void {
    if (!this.#open) return;
    for (const rule of this.#open.rules) {
      this.spend();
      if (this.#open.replaces) rule.recipe = [];
      rule.recipe.push(line.replaceAll('\\\n\t', '\\\n'));
    }
    this.#open.replaces = false;
  }

  /** Gives the index of its `endef`. */
  #define(line: string, lines: readonly string[], start: number, file: string): number {
    const [, name = '', operator = '='] = /define\s+([^\s:?+!=]+)\s*([:?+!]*=)?/.exec(line) ?? [];
    for (let end = start + 1, depth = 1; end < lines.length; end++) {
      if (/^ *define\s/.test(lines[end] ?? '')) depth++;
      if (!/^ *endef\b/.test(lines[end] ?? '') || --depth > 0) continue;
      if (!this.#isSkipping) this.#assign({ name, operator, value: lines.slice(start + 1, end).join('\n') }, line);
      return end;
    }
    throw new UserError(`${file}: the \`endef\` of ${name} is missing. Add it.`);
  }

  /** Whether the line is part of a conditional. */
  #conditional(line: string): boolean {
    const [condition, isElse, negation, kind, subject = ''] = CONDITION.exec(line) ?? [];
    const current = this.#conditionals.at(-1);
    const test = (): boolean | undefined => {
      const holds = kind === 'def' ? this.#isDefined(subject) : this.#areEqual(subject);
      return holds === undefined ? undefined : holds !== (negation === 'n');
    };
    if (condition && !isElse) this.#conditionals.push({ holds: test(), wasTaken: false });
    else if (current && line === 'endif') this.#conditionals.pop();
    else if (current && (isElse || line === 'else')) {
      if (current.wasTaken !== true && current.holds !== false) current.wasTaken = current.holds;
      const holds = current.wasTaken !== true && (isElse ? test() : true);
      current.holds = holds === true && current.wasTaken === undefined ? undefined : holds;
    } else return false;
    return true;
  }

  #isDefined(subject: string): boolean | undefined {
    const variable = this.variables.get(this.variables.expand(subject));
    if (!variable) return this.variables.isIncomplete ? undefined : false;
    return variable.isExpanded && !isKnown(variable.value) ? undefined : variable.value !== '';
  }

  #areEqual(subject: string): boolean | undefined {
    const quoted = /^["'](.*?)["']\s+["'](.*)["']$/.exec(subject)?.slice(1);
    const sides = (quoted ?? splitArguments(subject.slice(1, -1))).map((side) => this.variables.expand(side.trim()));
    if (sides.length === 2 && sides.every(isKnown)) return sides[0] === sides[1];
    // A test for the platform is answered as on Linux.
    const platform = sides.find((side) => /^(linux|darwin|windows(_nt)?)$/i.test(side));
    return platform === undefined ? undefined : /linux/i.test(platform);
  }

  #assign(assignment: Assignment, line: string): void {
    const name = this.variables.expand(assignment.name);
    if (/^\w+$/.test(name)) this.assigned.add(name);
    if (/^(override\s+)?export\s/.test(line)) this.exported.add(name);
    if (this.#isUncertain && name !== 'SHELL') this.variables.set(name, unknownValue(name));
    else this.variables.assign({ ...assignment, name });
  }

  /** Whether make accepts the line. `whole` still has its comment, which may be part of a recipe. */
  #statement(line: string, whole: string, file: string): boolean {
    this.#open = undefined;
    const assignment = assignmentIn(line);
    const [, directive, rest = ''] = /^([-s]?include|export|unexport|undefine|vpath)(?:\s+(.*))?$/.exec(line) ?? [];
    if (assignment) this.#assign(assignment, line);
    else if (directive) this.#directive(directive, namesIn(this.variables.expand(rest)), file);
    else if (indexOutside(line, ':') >= 0) this.#rule(line, whole);
    else {
      const expanded = this.variables.expand(line).trim();
      if (expanded === '' || /^\$\((error|shell)\s/.test(line)) return true;
      if (!/[:$=]/.test(expanded) || isKnown(line)) return false;
      this.unread.push({ file, reason: `only make can expand \`${line.trim()}\`` });
    }
    return true;
  }

  #directive(directive: string, names: readonly string[], file: string): void {
    if (directive === 'export' && names.length === 0) this.#ruleOf('.EXPORT_ALL_VARIABLES');
    for (const name of names) {
      if (directive === 'export') this.exported.add(name);
      else if (directive === 'unexport') this.exported.delete(name);
      else if (directive === 'undefine') this.variables.set(name, '');
      else if (directive !== 'vpath') this.#include(name, directive !== 'include', file);
    }
  }

  #include(name: string, isOptional: boolean, from: string): void {
    const target = projectPath(this.#directory, name);
    const candidates = target?.includes('*') ? this.#project.files.filter(matcher([target])) : [target ?? []].flat();
    const files = candidates.filter((file) => hasFile(file, this.#project));
    if (files.length === 0 && (!isOptional || target === undefined)) {
      this.unread.push({ file: from, reason: `it includes ${name}, which is not a file of the project` });
      this.variables.isIncomplete = true;
    }
    // A file that git ignores, such as `.env`, is one person's and may hold secrets.
    for (const file of files) if (!this.#included.has(file) && this.#project.files.includes(file)) this.#read(file);
  }

  #ruleOf(target: string): MakeRule {
    const rule = this.rules.get(target) ?? { prerequisites: [], orderOnly: [], recipe: [] };
    this.rules.set(target, rule);
    return rule;
  }

  #rule(line: string, whole: string): void {
    const colon = indexOutside(line, ':');
    const targets = namesIn(this.variables.expand(line.slice(0, colon).replace(/&$/, '')));
    const isDouble = line[colon + 1] === ':';
    const rest = line.slice(colon + (isDouble ? 2 : 1)).trimStart();
    const semicolon = indexOutside(rest, ';');
    const head = semicolon < 0 ? rest : rest.slice(0, semicolon);
    const assignment = assignmentIn(head) && assignmentIn(rest);
    if (assignment) {
      const entry = { ...assignment, isExported: rest.startsWith('export') };
      for (const target of targets)
        this.targetVariables.set(target, [...(this.targetVariables.get(target) ?? []), entry]);
      return;
    }
    // In a static pattern rule, the prerequisites follow a second colon.
    const names = namesIn(this.variables.expand(head.slice(indexOutside(head, ':') + 1)));
    const [normal = '', orderOnly = ''] = names.join(' ').split('|');
    const rules = targets.map((target) => this.#ruleOf(target));
    for (const rule of rules) {
      this.spend(normal.length + orderOnly.length);
      for (const name of fieldsOf(normal)) rule.prerequisites.push(name);
      for (const name of fieldsOf(orderOnly)) rule.orderOnly.push(name);
    }
    this.#open = { rules, replaces: !isDouble && !this.#isUncertain };
    if (semicolon >= 0) this.#addRecipe(whole.slice(indexOutside(whole, ';') + 1));
  }
}
