import fs from 'node:fs';

import { AGENT_WORKTREES, OUT_DIR, STAGING_DIR } from '../../model/names.ts';
import { TOOL_LEFTOVERS } from '../../tools/precomputed.ts';

/** Those of build tools, editors, agents and the operating system, and our own. `*` stands for part of a name. */
const OTHER_LEFTOVERS = [
  ['.nyc_output', '.parcel-cache', '.next/cache', '.next/dev/cache', '.angular/cache'],
  ['__pycache__', '.yarn/install-state.gz', '.idea', '.history', '.*.swo', '.*.swp', '*~', '.DS_Store', 'Thumbs.db'],
  [AGENT_WORKTREES, '.claude/settings.local.json', OUT_DIR, STAGING_DIR],
].flat();

const patternOf = (name: string): string => name.replaceAll('.', String.raw`\.`).replaceAll('*', '[^/]*');

/** What programs leave behind, and no check reads. It applies only to paths that git ignores. */
const LEFTOVER = new RegExp(`(^|/)(${[...TOOL_LEFTOVERS, ...OTHER_LEFTOVERS].map(patternOf).join('|')})$`);

const COVERAGE_REPORTS = [
  'lcov.info',
  'coverage-final.json',
  'coverage-summary.json',
  'clover.xml',
  'index.html',
  '.tmp',
];

export function isLeftover(name: string, file: string, isDirectory: boolean): boolean {
  if (LEFTOVER.test(name)) return true;
  if (!isDirectory) return false;
  const holds = (entry: string): boolean => fs.existsSync(`${file}/${entry}`);
  // A folder of sources can be called "coverage" too. Cargo marks `target` with the tag.
  const isCoverage = (): boolean => COVERAGE_REPORTS.some(holds) || fs.readdirSync(file).length === 0;
  return holds('CACHEDIR.TAG') || (/(^|\/)coverage$/.test(name) && holds('.') && isCoverage());
}
