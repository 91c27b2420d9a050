import fs from 'node:fs';

/** What tools and the operating system leave behind, and no check reads. It applies only to paths that git ignores. */
const LITTER = new RegExp(
  `(^|/)(${[
    String.raw`\.(turbo|nx|fallow|nyc_output|stryker-tmp|parcel-cache|vitest|vitest-reports|hypothesis|idea|check|checkride-staging|history)`,
    String.raw`\.(ruff|mypy|pytest|rumdl)_cache|__pycache__|mutants\.out(\.old)?|\.next/(dev/)?cache|\.angular/cache`,
    String.raw`\.(eslint|cspell|stylelint|prettier)cache|\.coverage|[^/]*\.tsbuildinfo|\.yarn/install-state\.gz`,
    String.raw`\.DS_Store|Thumbs\.db|\.[^/]*\.sw[o-p]|[^/]*~|\.claude/(worktrees|settings\.local\.json)|\.prosecheck/working`,
  ].join('|')})$`,
);

const COVERAGE_REPORTS = [
  'lcov.info',
  'coverage-final.json',
  'coverage-summary.json',
  'clover.xml',
  'index.html',
  '.tmp',
];

export function isLeftover(name: string, file: string, isDirectory: boolean): boolean {
  if (LITTER.test(name)) return true;
  if (!isDirectory) return false;
  const holds = (entry: string): boolean => fs.existsSync(`${file}/${entry}`);
  // A folder of sources can be called "coverage" too. Cargo marks `target` with the tag.
  const isCoverage = (): boolean => COVERAGE_REPORTS.some(holds) || fs.readdirSync(file).length === 0;
  return holds('CACHEDIR.TAG') || (/(^|\/)coverage$/.test(name) && holds('.') && isCoverage());
}
