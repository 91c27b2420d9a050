import path from 'node:path';

import picomatch from 'picomatch';

import { FAMILIES } from './config-families.ts';
import type { Suppressions } from './facets.ts';
import { PACKS, TOOLS } from './registry.ts';

// Tables that the hooks need from the registry, which takes them too long to load. The build runs this module and
// bundles only its values (scripts/precompute-plugin.ts), so every export must be plain data or a regular expression.

/** The caches and reports that tools leave in a project. */
export const TOOL_LEFTOVERS: readonly string[] = TOOLS.flatMap(({ leftovers = [] }) => leftovers);

export const SUPPRESSIONS: readonly Suppressions[] = [...TOOLS, ...Object.values(PACKS)].flatMap(
  ({ suppressions }) => suppressions ?? [],
);

const configGlobs = FAMILIES.flatMap(({ files, sections = {} }) => [
  ...files.map((glob) => path.posix.basename(glob)),
  ...Object.keys(sections).flatMap((name) => [name, `${name}.{,c,m}{js,ts}`]),
]);

/** Matches the base name of each file that `guard` reads as a config. */
export const CONFIG_NAME: RegExp = new RegExp(
  [...new Set(configGlobs)].map((glob) => picomatch.makeRe(glob, { dot: true }).source).join('|'),
);

/** Each matches the path of a file that may be one rule of a tool. */
export const RULE_PATHS: readonly RegExp[] = FAMILIES.flatMap(({ ruleFiles }) => ruleFiles?.paths ?? []);
