import { isScalar, parseDocument, visit, type YAMLMap } from 'yaml';

import { fromPython } from '../../../lib/python-regex.ts';
import { lineEndingOf } from '../../../lib/text.ts';
import { stringAt, stringsIn, valueAt } from '../../../lib/unknown.ts';
import { addYamlKey, type TextInsertion, withInsertions } from './yaml-text.ts';

/** By the id of a hook: which of the files that adoption adds it would reject or rewrite. */
const OBJECTIONS: readonly (readonly [id: RegExp, files: RegExp])[] = [
  [/^check-added-large-files$/, /\.tgz$/],
  // The manifest and the baseline hold hashes, and all three quote the repository's own text.
  [/^(detect-secrets|codespell|typos(-docker|-src)?)$/, /(manifest|baseline|commands)\.json$/],
  [/^pretty-format-json$/, /\.json$/],
  [/insert-licen[cs]e|licen[cs]e-header|addlicense/, /(?<!\.tgz)$/],
];

/** The tags that pre-commit gives to our files. */
const TAGS: Readonly<Record<string, RegExp>> = {
  file: /./,
  text: /(?<!\.tgz)$/,
  json: /\.json$/,
  markdown: /\.md$/,
  shell: /\.sh$|\/checkride$/,
  sh: /\/checkride$|hook\.sh$/,
  toml: /\.toml$/,
  yaml: /\.ya?ml$/,
};

/** Whether a Python pattern finds the file. It gives `undefined` when there is none, or JavaScript cannot read it. */
function finds(pattern: string | undefined, file: string): boolean | undefined {
  if (pattern === undefined) return undefined;
  try {
    return fromPython(pattern).test(file);
  } catch {
    return undefined;
  }
}

function isGiven(file: string, hook: unknown, config: unknown): boolean {
  const hasTag = (tag: string): boolean => TAGS[tag]?.test(file) ?? false;
  const anyOf = stringsIn(valueAt(hook, 'types_or'));
  const isSelected = (owner: unknown): boolean =>
    finds(stringAt(owner, 'files'), file) !== false && finds(stringAt(owner, 'exclude'), file) !== true;
  const hasTypes = stringsIn(valueAt(hook, 'types')).every(hasTag) && (anyOf.length === 0 || anyOf.some(hasTag));
  return hasTypes && isSelected(hook) && isSelected(config);
}

/** The runtime is about 1 MB, and may grow. */
function hasRoomForRuntime(hook: unknown): boolean {
  return Number(/--maxkb[= ](\d+)/.exec(stringsIn(valueAt(hook, 'args')).join(' '))?.[1]) >= 2000;
}

/** The pattern has no backslash, quote or space, so it means the same in every style of YAML string. */
function patternFor(files: readonly string[]): string {
  // The runtime's name changes with each upgrade.
  const prefixes = new Set(files.map((file) => file.replace(/(?<=(^|\/)\.checkride\/).*/, '')));
  const escaped = [...prefixes].map((name) => name.replaceAll(/[^\w/-]/g, (sign) => (sign === '.' ? '[.]' : '.')));
  return escaped.map((name) => `^${name}${name.endsWith('/') ? '' : '$'}`).join('|');
}

function exclusion(text: string, hook: YAMLMap, pattern: string): TextInsertion | undefined {
  const own = hook.get('exclude', true);
  if (own === undefined)
    return addYamlKey(text, hook, `exclude: ${hook.flow ? `'${pattern}'` : pattern}`, lineEndingOf(text));
  if (!isScalar(own) || !own.range || !own.value) return undefined;
  // Ours goes after the quote or the block's header, and after the flags, which must stay first.
  const opening = /^(?:["']|[|>][^\n]*\n\s*)?(?:\(\?[a-z]+\))?/.exec(text.slice(own.range[0]))?.[0] ?? '';
  return { at: own.range[0] + opening.length, text: `${pattern}|` };
}

/**
 * Excludes our files from each hook that would object to them. `files` are from the top of the checkout. `left` says
 * what to add by hand, where the config cannot be edited in place.
 */
export function withExclusions(text: string, files: readonly string[]): { text: string; left: string[] } {
  const document = parseDocument(text, { merge: true });
  const insertions: TextInsertion[] = [];
  const [wanted, left]: [string[], string[]] = [[], []];
  if (document.errors.length > 0) return { text, left };
  const config: unknown = document.toJS();
  visit(document, {
    Map(_key, node) {
      const id = stringAt(node.get('id')) ?? '';
      const rejected = OBJECTIONS.find(([ids]) => ids.test(id))?.[1];
      const hook: unknown = rejected && node.toJS(document);
      const given = files.filter((file) => rejected?.test(file) && isGiven(file, hook, config));
      if (given.length === 0 || hasRoomForRuntime(hook)) return;
      // A key of our own would replace an `exclude` that the hook takes from an anchor.
      const isInherited = !node.has('exclude') && valueAt(hook, 'exclude') !== undefined;
      const insertion = isInherited ? undefined : exclusion(text, node, patternFor(given));
      const advice = `add ${patternFor(given)} to the "exclude" of ${id}`;
      wanted.push(advice);
      if (insertion) insertions.push(insertion);
      else left.push(advice);
    },
  });
  const edited = withInsertions(text, insertions);
  return edited === undefined ? { text, left: wanted } : { text: edited, left };
}
