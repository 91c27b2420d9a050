import fs from 'node:fs';
import path from 'node:path';

import { isFile, readText, statOf } from '../../lib/fs/files.ts';
import { matcher } from '../../lib/fs/globs.ts';
import { isInside } from '../../lib/fs/paths.ts';
import type { Reads } from '../../model/plan.ts';
import { checkoutOf } from '../../project/root.ts';
import type { Invocation } from '../adapter.ts';
import type { ToolConfig } from '../facets.ts';
import { asGlob } from './reads.ts';

// A config can point its tool at any path, which `reads` cannot foresee. So each word that looks like a path is an
// input.

const MAY_BE_CONFIG = /\.(jsonc?|ya?ml|toml)$|config\.|rc\.|\.markdownlint/;
const IS_DATA = /\.(jsonc?|ya?ml|toml)$/;
const IS_TEXT = /\.(jsonc?|json5|ya?ml|toml|txt|dic|list|words|trie|gz)$/;
const WORD = /[^\s"'`,=:[\]{}()]+/g;
const MAX_CONFIG_BYTES = 1024 * 1024;

function pathsIn(text: string, directory: string, home: string | undefined): string[] {
  const words = new Set(text.match(WORD)?.filter((word) => /[./]/.test(word) && !word.includes('node_modules')));
  return [...words].flatMap((word) => {
    const stem = word.replace(/[^/]*[*?].*/, '');
    // Words such as `../*` and `/dist` are patterns, as in a list of forbidden imports, and name no file.
    if (/^[./~]*$/.test(stem) || stem.startsWith('//')) return [];
    const file = stem.startsWith('~/') ? path.join(home ?? '/', stem.slice(2)) : path.resolve(directory, stem);
    if (stem.startsWith('/')) return fs.existsSync(file) && isFile(file) ? [file] : [];
    return stem.startsWith('.') && !fs.existsSync(file) && fs.existsSync(`${file}.json`) ? [`${file}.json`] : [file];
  });
}

/** The paths, existing or not, that a check's arguments and configs name, and the configs that those name; absolute. */
export function pathsNamedBy(config: ToolConfig | undefined, { root, cwd, files, args, env }: Invocation): Set<string> {
  const isConfig = matcher([config?.files ?? [], config?.alsoReads ?? []].flat().map((glob) => `**/${glob}`));
  const configs = files.filter((file) => MAY_BE_CONFIG.test(file) && isConfig(file));
  const named = new Set(pathsIn(args.join(' '), cwd, env['HOME']));
  const top = checkoutOf(root);
  const toRead = new Set([
    ...configs.map((file) => path.join(cwd, file)),
    ...[...named].filter((file) => IS_DATA.test(file)),
  ]);
  for (const configFile of toRead) {
    const stats = isInside(top, configFile) && fs.existsSync(configFile) ? statOf(configFile) : undefined;
    if (!stats?.isFile() || stats.size > MAX_CONFIG_BYTES) continue;
    for (const file of pathsIn(readText(configFile) ?? '', path.dirname(configFile), env['HOME'])) {
      named.add(file);
      if (IS_DATA.test(file) && !/lock|^package\.json$/.test(path.basename(file))) toRead.add(file);
    }
  }
  return named;
}

/** Adds to `reads` the git-ignored files that the check names. A string is the reason why it cannot be cached. */
export function withNamedPaths(reads: Reads, config: ToolConfig | undefined, invocation: Invocation): Reads | string {
  const { root, cwd, files } = invocation;
  const top = checkoutOf(root);
  const named = [...pathsNamedBy(config, invocation)];
  const beyond = named.find((file) => !isInside(top, file) && fs.existsSync(file));
  if (beyond !== undefined) return `its settings name ${beyond}, which is outside the repository`;
  const texts = named.filter((file) => IS_TEXT.test(file) && isInside(root, file));
  const listed = new Set(texts.length > 0 ? files : []);
  const unlisted = texts.filter((file) => !listed.has(path.relative(cwd, file)));
  const globs = unlisted.map((file) => asGlob(path.relative(root, file)));
  return reads.kind === 'code' || globs.length === 0
    ? reads
    : { ...reads, ignored: [...(reads.ignored ?? []), ...globs] };
}
