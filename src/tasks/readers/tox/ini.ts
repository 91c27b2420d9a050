import { UserError } from '../../../model/errors.ts';
import { type Spend, workLimit } from '../shared/files.ts';
import { wordsOf } from '../shared/values.ts';
import { COMMAND_KEYS, substitute, type ToxConfig, type ToxEnvironment } from './environment.ts';

type IniSections = Map<string, Map<string, string>>;

const MAX_DEPTH = 20;

/** `set_env` and `setenv` are one key. */
const plainKey = (key: string): string => key.toLowerCase().replaceAll('_', '');

/** Keeps each value whole, unlike `parseIni`, which splits it at commas. */
function sectionsOf(text: string, file: string): IniSections {
  const sections: IniSections = new Map();
  let values: Map<string, string> | undefined;
  let [key, keyIndent] = ['', Infinity];
  for (const [index, line] of text.split('\n').entries()) {
    if (/^\s*([#;]|$)/.test(line)) continue;
    const indent = line.search(/\S/);
    const content = line
      .replace(/\s#.*/, '')
      .replaceAll(String.raw`\#`, '#')
      .trim();
    const header = /^\[(.+)\]/.exec(content)?.[1];
    const pair = /^([^=:]+)[=:](.*)/.exec(content);
    if (values && indent > keyIndent) values.set(key, `${values.get(key)}\n${content}`);
    else if (header) {
      [values, keyIndent] = [new Map(), Infinity];
      sections.set(header, values);
    } else if (values && pair) {
      [key, keyIndent] = [plainKey(pair[1]?.trim() ?? ''), indent];
      values.set(key, pair[2]?.trim() ?? '');
    } else throw new UserError(`${file}:${index + 1}: expected a section or \`key = value\`. Fix the syntax there.`);
  }
  return sections;
}

function alternativesOf(text: string): string[] {
  const [, first, last] = /^(\d{1,3})-(\d{1,3})$/.exec(text) ?? [];
  if (!first) return [text];
  const [start, end] = [Number(first), Number(last)];
  return Array.from({ length: Math.abs(end - start) + 1 }, (_, step) => `${start + step * Math.sign(end - start)}`);
}

/** Expands a list such as `py{311,312}-django{4,5}, lint`. */
export function expandNames(text: string, spend: Spend): string[] {
  const expand = (name: string): string[] => {
    spend(name.length * 10);
    const [, before, inside = '', after] = /^([^{]*)\{([^{}]*)\}(.*)$/.exec(name) ?? [];
    if (before === undefined) return [name];
    return inside
      .split(',')
      .flatMap(alternativesOf)
      .flatMap((part) => expand(`${before}${part}${after}`));
  };
  return (text.match(/(?:\{[^{}]*\}|[^,\n])+/g) ?? [])
    .map((name) => name.replaceAll(/\s/g, ''))
    .filter(Boolean)
    .flatMap(expand);
}

/** Keeps the lines whose condition, as in `py312,lint: …`, holds for the environment. */
function forFactors(value: string, name: string, spend: Spend): string {
  const factors = name.split('-');
  const holds = (factor: string): boolean => factors.includes(factor.replace('!', '')) !== factor.startsWith('!');
  const lines: string[] = [];
  let continuesDropped = false;
  for (const line of value.split('\n')) {
    const [, condition, rest = ''] = /^((?:[\w.!{}-]|, *)+):(?:\s+(.*))?$/.exec(line) ?? [];
    const isPlain = condition === undefined || /\{[^}]*$/.test(condition);
    const isKept: boolean = isPlain
      ? !continuesDropped
      : expandNames(condition, spend).some((option) => option.split('-').every(holds));
    if (isKept) lines.push(isPlain ? line : rest);
    continuesDropped = !isKept && line.endsWith('\\') && !lines.at(-1)?.endsWith('\\');
  }
  return lines.join('\n').replaceAll(/\\\n/g, ' ');
}

const linesIn = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
const itemsIn = (text: string): string[] => linesIn(text.replaceAll(',', '\n'));

function pairsIn(text: string): [string, string][] {
  return linesIn(text).flatMap((line): [string, string][] => {
    const [, name, value = ''] = /^([\w.-]+)\s*=\s*(.*)$/.exec(line) ?? [];
    return name ? [[name, value]] : [];
  });
}

function environmentOf(name: string, sections: IniSections, file: string, spend: Spend): ToxEnvironment {
  const own = `testenv:${name}`;
  const rawIn = (section: string, key: string): string | undefined => {
    const bases = section.startsWith('testenv:') ? itemsIn(sections.get(section)?.get('base') ?? 'testenv') : [];
    return [section, ...bases.flatMap((base) => [base, `testenv:${base}`])]
      .map((other) => sections.get(other)?.get(plainKey(key)))
      .map((value) => value && (forFactors(value, name, spend).trim() || undefined))
      .find((value) => value !== undefined);
  };
  const assigned = new Map(pairsIn(rawIn(own, 'setenv') ?? ''));
  const fill = (text: string | undefined, active: readonly string[]): string | undefined => {
    if (text === undefined || active.length > MAX_DEPTH) return undefined;
    const once = (id: string, value: string | undefined): string | undefined =>
      active.includes(id) ? undefined : fill(value, [...active, id]);
    const filled = substitute(text, {
      name,
      variable: (variable) => once(variable, assigned.get(variable)),
      reference: (section, key) =>
        once(`[${section}]${key}`, rawIn(section, key) ?? (sections.get(section)?.has(plainKey(key)) ? '' : undefined)),
    });
    spend(filled.length);
    return filled;
  };
  const setting = (key: string): string => fill(rawIn(own, key), []) ?? '';
  return {
    commands: COMMAND_KEYS.flatMap((key) => linesIn(setting(key))).map((line) =>
      wordsOf(line, file).filter((word) => word !== '[]'),
    ),
    changeDir: setting('changedir'),
    env: {
      ...Object.fromEntries(pairsIn(setting('setenv'))),
      ...Object.fromEntries([...assigned].map(([variable, value]) => [variable, fill(value, [variable]) ?? ''])),
    },
    deps: linesIn(setting('deps')),
    extras: itemsIn(setting('extras')),
    dependencyGroups: itemsIn(setting('dependency_groups')),
    labels: itemsIn(setting('labels')),
    ignoresOutcome: /^true$/i.test(setting('ignore_outcome')),
  };
}

export function iniConfig(text: string, file: string): ToxConfig {
  const spend = workLimit(file);
  const sections = sectionsOf(text, file);
  const declared: string[] = [];
  // The loop adds sections, so it walks a copy.
  for (const [header, values] of new Map(sections)) {
    for (const name of header.startsWith('testenv:') ? expandNames(header.slice('testenv:'.length), spend) : []) {
      declared.push(name);
      sections.set(`testenv:${name}`, new Map([...values, ...(sections.get(`testenv:${name}`) ?? [])]));
    }
  }
  const core = sections.get('tox') ?? sections.get('tox:tox');
  const envList = (core?.get('envlist') ?? '').replaceAll(
    /\{\[([^\]]+)\](\w+)\}/g,
    (_, section: string, key: string) => sections.get(section)?.get(plainKey(key)) ?? '',
  );
  return {
    envList: expandNames(envList, spend),
    declared,
    labels: Object.fromEntries(
      pairsIn(core?.get('labels') ?? '').map(([label, names]) => [label, expandNames(names, spend)]),
    ),
    environment: (name) => environmentOf(name, sections, file, spend),
  };
}
