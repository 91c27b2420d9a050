import path from 'node:path';

import { isDirectory } from '../../../lib/fs/files.ts';
import { splitArgs } from '../../../lib/process/operands.ts';
import { findUpward } from '../../../project/find-upward.ts';
import type { ScriptPlace } from '../../facets.ts';
import { BIOME_CONFIGS } from '../biome/config.ts';
import { FLAT_CONFIGS } from '../eslint/per-file.ts';

const OXLINT_CONFIGS = ['.oxlintrc.json', 'oxlint.config.ts', 'oxlint.config.mts'];

/** `lint` and `format` are the older names of `check` and `fix`. */
const SUBCOMMAND = /^(check|lint|fix|format)$/;

const SWITCHES =
  /^--(no-.*|cache|changed|claude|codex|hook|deny-warnings|disable-nested-config|error-on-warnings|fix.*|quiet|report-unused-disable-directives|silent|staged|type-(aware|check)|unsafe|verbose|write)$/;

/** These are its own, and start a coding agent or read a hook's payload. */
const OWN_FLAG = /^--(claude|codex|hook|unsafe)$/;

function styleSheetsIn(paths: readonly string[], cwd: string): string[] {
  return paths.flatMap((each) => {
    if (/\.(css|scss|less)$/i.test(each)) return [each];
    const isFolder = path.extname(each) === '' || isDirectory(path.resolve(cwd, each));
    return isFolder ? [path.posix.join(each, '**/*.{css,scss,less}')] : [];
  });
}

/** The commands that `ultracite check` or `fix` starts. It chooses them by the nearest linter config. */
export function unwrap([subcommand = '', ...args]: readonly string[], place: ScriptPlace): string[][] | undefined {
  const config = findUpward(place, ...BIOME_CONFIGS, ...FLAT_CONFIGS, ...OXLINT_CONFIGS);
  if (!SUBCOMMAND.test(subcommand) || config === undefined) return undefined;
  const split = splitArgs(
    args.filter((arg) => arg !== '--' && !OWN_FLAG.test(arg)),
    SWITCHES,
  );
  const paths = split.operands.length > 0 ? split.operands : ['.'];
  // Adoption drops this flag, and prefers a script that lacks it.
  const flags = [...split.flags, ...(/^(fix|format)$/.test(subcommand) ? ['--fix'] : [])];
  const name = path.basename(config);
  if (OXLINT_CONFIGS.includes(name))
    return [
      ['oxfmt', '--check', ...paths],
      ['oxlint', ...flags, ...paths],
    ];
  if (!FLAT_CONFIGS.includes(name)) return [['biome', 'check', ...flags, ...paths]];
  const styleSheets = 'stylelint' in place.dependencies ? styleSheetsIn(paths, place.cwd) : [];
  return [
    ['prettier', '--check', ...paths],
    ['eslint', ...flags, ...paths],
    ...(styleSheets.length > 0 ? [['stylelint', '--allow-empty-input', ...styleSheets]] : []),
  ];
}
