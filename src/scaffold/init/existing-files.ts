import path from 'node:path';

import { ADDABLE_BLOCKS } from '../../../generators/blocks/addable.ts';
import type { ExistingContent } from '../../../generators/model.ts';
import type { RenderedFile } from '../../../generators/render.ts';
import { setJson } from '../../lib/formats/json-edit.ts';
import { parseJsonc } from '../../lib/formats/json.ts';
import { readText } from '../../lib/fs/files.ts';
import { isRecord, stringAt, stringsIn, valueAt } from '../../lib/unknown.ts';
import { JS_LOCKFILES } from '../../model/lockfiles.ts';
import type { Draft } from '../../project/draft.ts';
import { readPackageJson } from '../../project/package-json.ts';
import { detectPackageManager } from '../../toolchain/package-manager.ts';
import { withMissingLines } from '../merge/add-missing.ts';
import type { InitOptions } from '../options.ts';
import { LICENSE, namesInDirectory, NO_TESTS, README } from './directory.ts';

const LICENSE_PATTERNS: Readonly<Record<string, RegExp>> = {
  MIT: /^\W*(The )?MIT\b|Permission is hereby granted, free of charge/,
  'Apache-2.0': /Apache License,?\s+Version 2\.0/,
  ISC: /^\W*ISC\b/,
  'BSD-3-Clause': /^\W*BSD 3-Clause/,
  'BSD-2-Clause': /^\W*BSD 2-Clause/,
  'MPL-2.0': /^\W*Mozilla Public License Version 2\.0/,
};

/**
 * The defaults that `npm init` writes. They mean nothing in a package with no code and would break the new project, so
 * they are replaced.
 */
const PLACEHOLDERS: readonly (readonly [keys: string[], value: string])[] = [
  [['type'], 'commonjs'],
  [['scripts', 'test'], NO_TESTS],
];

function existingLicense(root: string): string | undefined {
  const name = namesInDirectory(root).find((entry) => LICENSE.test(entry));
  if (name === undefined) return undefined;
  const text = readText(path.join(root, name)) ?? '';
  return Object.entries(LICENSE_PATTERNS).find(([, pattern]) => pattern.test(text))?.[0] ?? 'LicenseRef-LICENSE';
}

/** Reads the name, author, licence and package manager from the files of a nearly empty directory. */
export async function answersInFiles(root: string): Promise<InitOptions> {
  const manifest = readPackageJson(root)?.raw;
  const namesManager =
    stringAt(manifest, 'packageManager') !== undefined ||
    namesInDirectory(root).some((name) => JS_LOCKFILES.includes(name));
  const found = {
    name: stringAt(manifest, 'name'),
    author: stringAt(manifest, 'author') || stringAt(manifest, 'author', 'name'),
    license: stringAt(manifest, 'license')?.replace(/^SEE LICEN[CS]E.*/, '') || existingLicense(root),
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

function readExistingContent(root: string): ExistingContent {
  const readme = namesInDirectory(root).find((name) => README.test(name) && /\.md$/i.test(name));
  const title = readme && /^\W*#.*/.exec(readText(path.join(root, readme)) ?? '')?.[0];
  const manifest = readPackageJson(root)?.raw;
  const fields = ['name', 'author', 'description', 'keywords'].map((key) => valueAt(manifest, key));
  const texts = fields.flatMap((value) => stringsIn(isRecord(value) ? Object.values(value) : value));
  const keptFiles = namesInDirectory(root).filter((name) => /\.md$/i.test(name));
  return { readme, descriptions: [...texts, title ?? ''], keptFiles };
}

/** Lets each tool adjust its config, so that the first check does not fail on what the user had already written. */
function acceptingExisting({ path: file, contents }: RenderedFile, existing: ExistingContent): string {
  return ADDABLE_BLOCKS.reduce((text, block) => block.acceptExisting?.(file, text, existing) ?? text, contents);
}

/**
 * Adds the rendered files to the draft without overwriting the user's. An existing `package.json` or `.gitignore` gets
 * what it lacks.
 */
export function addAroundExisting(draft: Draft, files: readonly RenderedFile[]): void {
  const entries = namesInDirectory(draft.root);
  const existing = readExistingContent(draft.root);
  for (const file of files) {
    const kind = [README, LICENSE].find((pattern) => pattern.test(file.path));
    const name = (kind && entries.find((entry) => kind.test(entry))) ?? file.path;
    const complete = { 'package.json': completePackage, '.gitignore': withMissingLines }[name];
    if (complete) draft.edit(name, (text) => (text === undefined ? file.contents : complete(text, file.contents)));
    else draft.create(name, acceptingExisting(file, existing), { executable: file.executable });
  }
}
