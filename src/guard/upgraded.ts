import { isDeepStrictEqual } from 'node:util';

import { renderProject } from '../../generators/compose.ts';
import { JSON_STYLE } from '../../generators/serialize.ts';
import { parseJsonc } from '../lib/formats/json.ts';
import { MANIFEST_FILE } from '../model/names.ts';
import { parseManifest } from '../scaffold/manifest.ts';
import { mergeFile } from '../scaffold/merge/file.ts';
import { valueIn } from '../scaffold/merge/syntaxes.ts';
import type { Delta } from './delta.ts';

/** Finds the files whose whole change is the one that this checkride's `upgrade` makes to the earlier version. */
export async function upgradedFiles({ before, after, changed }: Delta): Promise<Set<string>> {
  await Promise.all([before.load([MANIFEST_FILE]), after.load([MANIFEST_FILE])]);
  const [earlier, later] = [before, after].map((version) => version.text(MANIFEST_FILE));
  if (earlier === undefined || later === undefined) return new Set();
  const { answers, build, files: bases } = parseManifest(parseJsonc(earlier, MANIFEST_FILE), MANIFEST_FILE);
  const { files } = await renderProject({ ...answers, tarball: build.tarball });
  const isUpgraded = ({ path: file, contents: next }: (typeof files)[number]): boolean => {
    const [base, yours, now] = [bases[file], before.text(file), after.text(file)];
    if (!changed.has(file) || base === undefined || yours === undefined || now === undefined) return false;
    const { text } = mergeFile(file, { base, yours, next }, JSON_STYLE);
    // Values alone would not do for YAML or TOML, where a comment may be a suppression.
    return (
      text === now || (file.endsWith('.json') && isDeepStrictEqual(valueIn(file, text) ?? text, valueIn(file, now)))
    );
  };
  return new Set(files.filter(isUpgraded).map(({ path }) => path));
}
