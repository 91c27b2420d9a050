import path from 'node:path';

import { globbySync } from 'globby';
import { parseAllDocuments, parseDocument } from 'yaml';

import { forTsx } from '../../../../generators/blocks/ts/ast-grep.ts';
import { serialize } from '../../../../generators/serialize.ts';
import { readYaml } from '../../../lib/formats/yaml.ts';
import { readText } from '../../../lib/fs/files.ts';
import { lineEndingOf } from '../../../lib/text.ts';
import { stringAt, stringsIn, valueAt } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import { hasFile } from './context.ts';
import type { Generator, GeneratorContext } from './generator.ts';

const CONFIG = 'sgconfig.yml';
const DEFAULT_CASES = 'rule-tests';

/** `before` and `after` wrap a call so that it parses as a whole file. */
const LANGUAGES = {
  ts: { language: 'TypeScript', before: '', after: ';' },
  go: { language: 'go', before: 'func f() { ', after: ' }' },
  rust: { language: 'rust', before: 'fn f() { ', after: '; }' },
};

const configDirectory = (context: GeneratorContext): string | undefined =>
  [context.top, '.'].find((at) => hasFile(context, at, CONFIG));

/** Picks the directory that is named after the language, or else the first. */
const forLanguage = (directories: readonly string[], { lang }: GeneratorContext): string | undefined =>
  directories.find((directory) => path.basename(directory) === lang) ?? directories[0];

function assertUnused(id: string, base: string, directories: readonly string[]): void {
  const files = directories.flatMap((directory) =>
    globbySync('**/*.{yml,yaml}', { cwd: path.resolve(base, directory), absolute: true }),
  );
  const existingFile = files.find((file) =>
    parseAllDocuments(readText(file) ?? '').some((rule) => rule.get('id') === id),
  );
  if (existingFile) throw new UserError(`${existingFile} already has a rule ${id}. Choose another name.`);
}

function withCases(text: string): string {
  const document = parseDocument(text);
  document.set('testConfigs', [{ testDir: DEFAULT_CASES }]);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false }).replaceAll('\n', lineEndingOf(text));
}

export const rule: Generator = {
  kind: 'rule',
  about: 'An ast-grep rule, with cases that must pass and fail it',
  fits: (context) => configDirectory(context) !== undefined,
  add(context, name) {
    const base = configDirectory(context) ?? '.';
    const file = path.join(base, CONFIG);
    const config = readYaml(path.join(context.root, file));
    const ruleDirectories = stringsIn(valueAt(config, 'ruleDirs'));
    const rules = forLanguage(ruleDirectories, context);
    if (rules === undefined) throw new UserError(`${file} has no "ruleDirs". Name the directory of your rules there.`);
    const hasTwin = context.lang === 'ts';
    for (const id of hasTwin ? [name, `${name}-tsx`] : [name])
      assertUnused(id, path.join(context.root, base), ruleDirectories);
    const cases = forLanguage(
      [valueAt(config, 'testConfigs')].flat().flatMap((entry) => stringAt(entry, 'testDir') ?? []),
      context,
    );
    const values = { id: serialize(CONFIG, name).trim(), hasTwin, ...LANGUAGES[context.lang] };
    const ruleFile = path.join(base, rules, `${name}.yml`);
    const source = { from: 'templates/generate/rule/rule.yml.hbs', to: ruleFile, values };
    const twin = { ...source, to: path.join(base, rules, 'tsx', `${name}.yml`), adapt: forTsx };
    return {
      path: ruleFile,
      files: [
        source,
        ...(hasTwin ? [twin] : []),
        {
          from: 'templates/generate/rule/cases.yml.hbs',
          to: path.join(base, cases ?? DEFAULT_CASES, `${name}-test.yml`),
          values,
        },
      ],
      wire: (draft) => draft.edit(file, (text = '') => (cases === undefined ? withCases(text) : undefined)),
      note: `Edit the rule${hasTwin ? ', its twin for .tsx files' : ''} and its cases, then try them with "ast-grep test --skip-snapshot-tests".`,
    };
  },
};
