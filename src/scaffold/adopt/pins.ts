import semver from 'semver';

import { NEEDS_SCRIPT } from '../../../generators/blocks/ts/manager.ts';
import type { Answers } from '../../../generators/model.ts';
import { JSON_STYLE, serialize } from '../../../generators/serialize.ts';
import { deepMerge } from '../../lib/deep-merge.ts';
import { parseJsonc } from '../../lib/formats/json.ts';
import { parseYaml } from '../../lib/formats/yaml.ts';
import { stringAt, valueAt } from '../../lib/unknown.ts';
import type { Draft } from '../../project/draft.ts';
import { addKeys } from '../merge/add-missing.ts';
import { withValue } from '../merge/syntaxes.ts';

// The dev dependencies that init adds must pass the repository's package manager and its dead-code check.

const PNPM_SETTINGS = 'pnpm-workspace.yaml';

const manifestIn = (draft: Draft): unknown => parseJsonc(draft.read('package.json') ?? '{}', 'package.json');

/** From version 11, pnpm fails an install when nobody has decided on a package's script. */
export function allowInstallScript(draft: Draft, { pm }: Answers): void {
  const manifest = manifestIn(draft);
  const pinned = semver.coerce(stringAt(manifest, 'packageManager'));
  if (pm !== 'pnpm' || (pinned && pinned.major < 11)) return;
  draft.edit(PNPM_SETTINGS, (text) => {
    const settings = text === undefined ? { packages: [] } : (parseYaml(text, PNPM_SETTINGS) ?? {});
    // That is pnpm 10's list, which `allowBuilds` would replace.
    const hasOlderList = [settings, valueAt(manifest, 'pnpm')].some((table) => valueAt(table, 'onlyBuiltDependencies'));
    if (hasOlderList || valueAt(settings, 'allowBuilds', NEEDS_SCRIPT) !== undefined) return undefined;
    const wanted = deepMerge(settings, { allowBuilds: { [NEEDS_SCRIPT]: true } });
    return text === undefined ? serialize(PNPM_SETTINGS, wanted) : withValue(PNPM_SETTINGS, text, wanted, JSON_STYLE);
  });
}

/** If the "check" script is taken, no script would name checkride, and a dead-code check would call it unused. */
export function nameInScript(draft: Draft): void {
  const check = stringAt(manifestIn(draft), 'scripts', 'check');
  if (check !== undefined && !check.includes('checkride'))
    addKeys(draft, 'package.json', { scripts: { checkride: 'checkride' } });
}
