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
import type { Tool } from '../../tools/define-tool.ts';
import { TOOLS } from '../../tools/registry.ts';
import { withMissingKeys, withMissingLines } from '../merge/add-missing.ts';
import type { Repository } from '../../discovery/projects.ts';

// What init writes must pass the repository's own spell checker, whose config init never edits. So the files get a
// comment that lists the words to accept. The manifest, the baseline, the stanza and the hook scripts always have one.

interface SpellChecker {
  readonly name: string;
  /** Returns the text of a comment that makes the checker accept these words. */
  readonly directive: (words: readonly string[]) => string;
}

/**
 * The tool names that our workflow and pins may hold. They are listed one by one, because `guard` reports a directive
 * that skips a whole file.
 */
const TOOL_NAMES = [
  'chdir',
  'checkride',
  'corepack',
  'deadcode',
  'golangci',
  'govulncheck',
  'hashicorp',
  'isort',
  'lockfile',
  'mise',
  'mypy',
  'opentofu',
  'pnpm',
  'pylint',
  'pyproject',
  'pyright',
  'pytest',
  'basedpyright',
  'rumdl',
  'shellcheck',
  'shfmt',
  'tflint',
  'trivy',
  'venv',
];

function isUsed({ name, adapters }: Tool, { root, files, env }: Repository): boolean {
  const scope = scopeOf({ root, targets: [], packageManager: undefined }, undefined, files, env);
  const scripts = Object.values(scope.packageJson?.scripts ?? {});
  return detectAdapter(adapters, scope) !== undefined || scripts.some((script) => script.includes(name));
}

/** `isNew` is true when init creates the file, and false when it adds to the user's. */
function withDirective(file: string, text: string, isNew: boolean, checker: SpellChecker): string {
  // Without the semicolon, the quote that ends a JSON string would be part of the word.
  const ignoreName = `${checker.directive(['checkride'])};`;
  if (file === 'package.json') {
    // npm reserves `//` for comments.
    const isTaken = valueAt(parseJsonc(text, file), '//') !== undefined;
    return withMissingKeys(file, text, { [isTaken ? `//${checker.name}` : '//']: ignoreName });
  }
  if (file === CONFIG_FILE && isNew) {
    const [first = ''] = Object.keys(Object(parseJsonc(text, file)));
    return insertJson(text, ['$comment'], SKIP_SPELLING, first, file);
  }
  const comment = `# ${checker.directive(TOOL_NAMES.filter((name) => text.includes(name)))}${lineEndingOf(text)}`;
  if (/\.(toml|ya?ml|gitignore|in)$/.test(file)) return text.replace(/^\uFEFF?/, `$&${comment}`);
  const settings = Object.values(CLIENTS).find((client) => client.settings.path === file)?.settings;
  return settings ? withDirectives(text, settings, (command) => command.includes(HOOK_SCRIPT), ignoreName) : text;
}

function addDirectives(draft: Draft, checker: SpellChecker): void {
  for (const change of draft.toCreation().files) {
    if (!('contents' in change) || typeof change.contents !== 'string') continue;
    const before = change.before && Buffer.from(change.before).toString();
    const word = change.path === '.gitignore' ? 'venv' : 'checkride';
    const hasWord = change.path === CONFIG_FILE || change.contents.includes(word);
    if (hasWord && !before?.includes(word) && !change.path.startsWith(`${RUNTIME_DIR}/`))
      draft.write(change.path, withDirective(change.path, change.contents, before === undefined, checker));
  }
}

/**
 * Makes the draft's files pass the repository's spell checkers. `isFirst` is true on the run that adopts the
 * repository.
 */
export function satisfySpellCheckers(draft: Draft, repository: Repository, isFirst: boolean): void {
  for (const tool of TOOLS) {
    const { ignoreWordsDirective, hidesBaselineIn } = tool.adoption ?? {};
    if (ignoreWordsDirective && isUsed(tool, repository)) {
      addDirectives(draft, { name: tool.name, directive: ignoreWordsDirective });
    }
    if (hidesBaselineIn !== undefined && isFirst && isUsed(tool, repository)) {
      draft.edit(hidesBaselineIn, (text = '') => withMissingLines(text, `/${BASELINE_FILE}\n`));
    }
  }
}
