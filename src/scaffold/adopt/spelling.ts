import path from 'node:path';

import { CLIENTS } from '../../agents/clients/all.ts';
import { withDirectives } from '../../agents/install/settings.ts';
import { HOOK_SCRIPT } from '../../agents/names.ts';
import { insertJson } from '../../lib/formats/json-edit.ts';
import { parseJsonc } from '../../lib/formats/json.ts';
import { lineEndingOf } from '../../lib/text.ts';
import { valueAt } from '../../lib/unknown.ts';
import { BASELINE_FILE, CONFIG_FILE, RUNTIME_DIR, SKIP_SPELLING } from '../../model/names.ts';
import { detectAdapter } from '../../plan/detect.ts';
import { scopeOf } from '../../plan/scope.ts';
import type { Draft } from '../../project/draft.ts';
import { findAdapter } from '../../tools/registry.ts';
import { withMissingKeys, withMissingLines } from '../missing.ts';
import type { Repository } from './layout.ts';

// What init writes must pass the repository's own spelling check, whose config it never edits. cspell takes a
// directive from anywhere in a file. The manifest, the baseline, the stanza and the scripts always carry theirs.

/** Without the semicolon, the quote that ends a JSON string would be part of the word. */
const IGNORE_NAME = 'cspell:ignore checkride;';

/** The names in our workflow and pins. They are listed, since `guard` reports a directive that skips a whole file. */
const NAMES = [
  'chdir',
  'checkride',
  'corepack',
  'deadcode',
  'golangci',
  'govulncheck',
  'hashicorp',
  'lockfile',
  'mise',
  'mypy',
  'opentofu',
  'pnpm',
  'pyproject',
  'pytest',
  'basedpyright',
  'rumdl',
  'tflint',
  'trivy',
  'venv',
];

function uses(tool: string, repository: Repository): boolean {
  const { root, files, env } = repository;
  const scope = scopeOf({ root, targets: [], packageManager: undefined }, undefined, files, env);
  const adapter = findAdapter('repo', 'spell', tool);
  const scripts = Object.values(scope.packageJson?.scripts ?? {});
  return Boolean(adapter && detectAdapter([adapter], scope)) || scripts.some((script) => script.includes(tool));
}

/** `isNew` is whether the whole file is ours. */
function withDirective(file: string, text: string, isNew: boolean): string {
  if (file === 'package.json') {
    // npm reserves `//` for comments.
    const isTaken = valueAt(parseJsonc(text, file), '//') !== undefined;
    return withMissingKeys(file, text, { [isTaken ? '//cspell' : '//']: IGNORE_NAME });
  }
  if (file === CONFIG_FILE && isNew) {
    const [first = ''] = Object.keys(Object(parseJsonc(text, file)));
    return insertJson(text, ['$comment'], SKIP_SPELLING, first, file);
  }
  const comment = `# cspell:ignore ${NAMES.filter((name) => text.includes(name)).join(' ')}${lineEndingOf(text)}`;
  if (/^\.(toml|ya?ml)$/.test(path.extname(file))) return text.replace(/^\uFEFF?/, `$&${comment}`);
  const settings = Object.values(CLIENTS).find((harness) => harness.settings.path === file)?.settings;
  return settings ? withDirectives(text, settings, (command) => command.includes(HOOK_SCRIPT), IGNORE_NAME) : text;
}

function passCspell(draft: Draft): void {
  for (const change of draft.toCreation().files) {
    if (!('contents' in change) || typeof change.contents !== 'string') continue;
    const before = change.before && Buffer.from(change.before).toString();
    const bringsName = change.path === CONFIG_FILE || /checkride/.test(change.contents);
    if (bringsName && !before?.includes('checkride') && !change.path.startsWith(`${RUNTIME_DIR}/`))
      draft.write(change.path, withDirective(change.path, change.contents, before === undefined));
  }
}

/** `isFirst` is whether this run adopts the repository. */
export function passSpellingChecks(draft: Draft, repository: Repository, isFirst: boolean): void {
  if (uses('cspell', repository)) passCspell(draft);
  // typos has no directive, and finds words in the baseline's hashes.
  if (isFirst && uses('typos', repository))
    draft.edit('.ignore', (text = '') => withMissingLines(text, `/${BASELINE_FILE}\n`));
}
