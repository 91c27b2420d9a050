import path from 'node:path';

import { isDirectory, readText } from '../../lib/fs/files.ts';
import { isMarkdown } from '../../lib/fs/paths.ts';
import { suggestion } from '../../lib/suggest.ts';
import { UserError } from '../../model/errors.ts';
import { RULES_FILE, SHARED_SETTINGS_FILE } from '../paths.ts';
import type { Settings } from '../settings.ts';
import { parseAdr, parseRulesFile } from './parse.ts';
import type { Rule } from './rule.ts';

const MAX_RULES = 1000;

/** Maps each file that holds rules to its parser. */
export type Sources = ReadonlyMap<string, (text: string, source: string) => Rule[]>;

/** A lower-case `rules.md` is usually a page of documentation, so only the extension may vary. */
export function isRulesFile(file: string): boolean {
  return /(?:^|\/)RULES\.[mM][dD]$/.test(file);
}

function directoryFor(root: string, { name, options }: Settings['ruleCalculators'][number]): string {
  const configured = options?.path ?? (name === 'adr' ? 'docs/adr' : '.');
  const relative = path.relative(root, path.resolve(root, configured));
  if (isDirectory(path.join(root, relative)) && !relative.startsWith('..')) return relative && `${relative}/`;
  throw new UserError(
    `${SHARED_SETTINGS_FILE}: the "${name}" rule calculator reads ${configured}, which is not a directory in the project. Set its "options.path".`,
  );
}

/** Which of the project's files hold rules. */
export function findSources(root: string, settings: Settings, files: readonly string[]): Sources {
  const pairs = settings.ruleCalculators.flatMap((calculator) => {
    if (calculator.enabled === false) return [];
    const directory = directoryFor(root, calculator);
    const within = files.filter((file) => file.startsWith(directory));
    return calculator.name === 'rules-md'
      ? within.filter(isRulesFile).map((file) => [file, parseRulesFile] as const)
      : within.filter((file) => isMarkdown(file) && !isRulesFile(file)).map((file) => [file, parseAdr] as const);
  });
  return new Map(pairs);
}

const ruleLocation = ({ source, line }: Rule): string => `${source}:${line}`;

function assertConsistent(rules: readonly Rule[]): void {
  for (const [first, second] of Map.groupBy(rules, ({ id }) => id).values()) {
    if (!first || !second) continue;
    throw new UserError(
      `${ruleLocation(second)}: the id "${second.id}" is also that of ${ruleLocation(first)}. Rename one rule.`,
    );
  }
  for (const [group, [first, ...others]] of Map.groupBy(rules, (rule) => rule.group)) {
    const otherModelRule = group === undefined ? undefined : others.find(({ model }) => model !== first?.model);
    if (!first || !otherModelRule) continue;
    throw new UserError(
      `${ruleLocation(otherModelRule)}: one agent judges the group "${group}", but ${ruleLocation(first)} has another model. Give them the same one.`,
    );
  }
}

export function readRules(root: string, sources: Sources): Rule[] {
  let rules: Rule[] = [];
  for (const [source, parse] of sources) {
    const text = readText(path.join(root, source));
    if (text === undefined) throw new UserError(`${source} is a link that leads nowhere. Mend it or remove it.`);
    rules = rules.concat(parse(text, source));
    if (rules.length > MAX_RULES)
      throw new UserError(`With ${source}, the project is past the limit of 1,000 rules. Merge or remove some.`);
  }
  assertConsistent(rules);
  return rules;
}

/** What to say when there are no rules at all. */
export function noRulesNote(files: readonly string[]): string {
  const nearMiss = files.find((file) => !isRulesFile(file) && /(?:^|\/)rules\.md$/i.test(file));
  const next = nearMiss
    ? `If ${nearMiss} holds them, rename it to ${RULES_FILE}.`
    : `Write them in ${RULES_FILE}; "prosecheck init --rules" starts one.`;
  return `No rules found. ${next}`;
}

/**
 * Returns the rules that `--rules` names, by id or name. The flag splits at commas, so a name may arrive in pieces. An
 * unknown name is an error, unless `onMissing` takes the message.
 */
export function selectRules(
  rules: readonly Rule[],
  wanted: readonly string[],
  onMissing?: (message: string) => void,
): Rule[] {
  const normalize = (text: string): string => text.toLowerCase().replaceAll(/\s*,\s*/g, ',');
  const named = (text: string): Rule[] =>
    rules.filter(({ id, name }) => [id, normalize(name)].includes(normalize(text)));
  const chosen = new Set<Rule>();
  for (let start = 0; start < wanted.length;) {
    const first = start;
    // The longest run of pieces that names a rule wins.
    const end = wanted.findLastIndex(
      (_, last) => last >= first && named(wanted.slice(first, last + 1).join()).length > 0,
    );
    if (end === -1) {
      const word = wanted[start] ?? '';
      const known = rules.flatMap(({ id, name }) => [id, name]);
      const message = `No rule for lint is called "${word}".${suggestion(word, known)} See "prosecheck list-rules".`;
      if (!onMissing) throw new UserError(message);
      onMissing(message);
      start += 1;
      continue;
    }
    for (const rule of named(wanted.slice(start, end + 1).join())) chosen.add(rule);
    start = end + 1;
  }
  return rules.filter((rule) => chosen.has(rule));
}
