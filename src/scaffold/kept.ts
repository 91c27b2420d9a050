import path from 'node:path';

import { CSPELL_CONFIG, wordsIn } from '../../generators/blocks/ts/cspell.ts';
import { MARKDOWNLINT_CONFIG } from '../../generators/blocks/ts/markdownlint.ts';
import type { RenderedFile } from '../../generators/render.ts';
import { serialize } from '../../generators/serialize.ts';
import { setJson } from '../lib/formats/json-edit.ts';
import { parseJsonc } from '../lib/formats/json.ts';
import { parseYaml } from '../lib/formats/yaml.ts';
import { readText } from '../lib/fs/files.ts';
import { isRecord, stringAt, stringsIn, valueAt } from '../lib/unknown.ts';
import { JS_LOCKFILES } from '../model/lockfiles.ts';
import type { Draft } from '../project/draft.ts';
import { readPackageJson } from '../project/package-json.ts';
import { detectPackageManager } from '../toolchain/package-manager.ts';
import { withMissingLines } from './missing.ts';
import type { InitOptions } from './options.ts';
import { LICENSE, namesInDirectory, NO_TESTS, README } from './what-is-there.ts';

const LICENSE_SIGNS: Readonly<Record<string, RegExp>> = {
  MIT: /^\W*(The )?MIT\b|Permission is hereby granted, free of charge/,
  'Apache-2.0': /Apache License,?\s+Version 2\.0/,
  ISC: /^\W*ISC\b/,
  'BSD-3-Clause': /^\W*BSD 3-Clause/,
  'BSD-2-Clause': /^\W*BSD 2-Clause/,
  'MPL-2.0': /^\W*Mozilla Public License Version 2\.0/,
};

/** What `npm init` fills in unasked. In a package with no code they describe nothing, and would break ours. */
const PLACEHOLDERS: readonly (readonly [keys: string[], value: string])[] = [
  [['type'], 'commonjs'],
  [['scripts', 'test'], NO_TESTS],
];

/** Rules that the README of a code host's new repository breaks, by its blank lines alone. */
const LAYOUT_RULES = ['blanks-around-headings', 'single-trailing-newline'];

function keptLicense(root: string): string | undefined {
  const name = namesInDirectory(root).find((entry) => LICENSE.test(entry));
  if (name === undefined) return undefined;
  const text = readText(path.join(root, name)) ?? '';
  return Object.entries(LICENSE_SIGNS).find(([, sign]) => sign.test(text))?.[0] ?? 'LicenseRef-LICENSE';
}

/** The answers that the files in a nearly empty directory already give. */
export async function answersInFiles(root: string): Promise<InitOptions> {
  const manifest = readPackageJson(root)?.raw;
  const namesManager =
    stringAt(manifest, 'packageManager') !== undefined ||
    namesInDirectory(root).some((name) => JS_LOCKFILES.includes(name));
  const found = {
    name: stringAt(manifest, 'name'),
    author: stringAt(manifest, 'author') || stringAt(manifest, 'author', 'name'),
    license: stringAt(manifest, 'license')?.replace(/^SEE LICEN[CS]E.*/, '') || keptLicense(root),
    pm: namesManager ? await detectPackageManager(root) : undefined,
  };
  return Object.fromEntries(Object.entries(found).filter(([, value]) => value));
}

function withOurKeys(text: string, ours: unknown, at: string[] = []): string {
  const theirs = valueAt(parseJsonc(text, 'package.json'), ...at);
  const isPlaceholder = PLACEHOLDERS.some(([keys, value]) => keys.join() === at.join() && value === theirs);
  if (theirs === undefined || isPlaceholder) return setJson(text, at, ours, 'package.json');
  if (!isRecord(ours) || !isRecord(theirs)) return text;
  return Object.entries(ours).reduce((edited, [key, value]) => withOurKeys(edited, value, [...at, key]), text);
}

const completePackage = (text: string, rendered: string): string => withOurKeys(text, JSON.parse(rendered));

/** Our configs, made to accept the user's own description of the project. */
function tolerating(root: string, { path: file, contents }: RenderedFile): string {
  const readme = namesInDirectory(root).find((name) => README.test(name) && /\.md$/i.test(name));
  if (file === MARKDOWNLINT_CONFIG && readme !== undefined) {
    const config = Object.fromEntries(LAYOUT_RULES.map((rule) => [rule, false]));
    return serialize(file, {
      ...Object(parseYaml(contents, file)),
      overrides: [{ filter: [readme], config, combine: 'merge' }],
    });
  }
  if (file !== CSPELL_CONFIG) return contents;
  const manifest = readPackageJson(root)?.raw;
  const described = ['name', 'author', 'description', 'keywords'].map((key) => valueAt(manifest, key));
  const title = readme && /^\W*#.*/.exec(readText(path.join(root, readme)) ?? '')?.[0];
  const settings = JSON.parse(contents);
  const texts = [
    ...settings.words,
    ...described.flatMap((value) => stringsIn(isRecord(value) ? Object.values(value) : value)),
  ];
  return serialize(file, { ...settings, words: wordsIn([...texts, title ?? '']) });
}

/** Puts rendered files in the draft around those that are there, which keep every byte of their own. */
export function addAroundKept(draft: Draft, files: readonly RenderedFile[]): void {
  const entries = namesInDirectory(draft.root);
  for (const file of files) {
    const kind = [README, LICENSE].find((pattern) => pattern.test(file.path));
    const name = (kind && entries.find((entry) => kind.test(entry))) ?? file.path;
    const complete = { 'package.json': completePackage, '.gitignore': withMissingLines }[name];
    if (complete) draft.edit(name, (text) => (text === undefined ? file.contents : complete(text, file.contents)));
    else draft.create(name, tolerating(draft.root, file), { executable: file.executable });
  }
}
