import { expectExit } from './exit.ts';
import { type Files, type Project, project } from './project.ts';

export const BASELINE = 'checkride.baseline.json';

/** A function with one `eqeqeq` finding, or none, in words of its own. */
export function compare(name: string, operator = '==') {
  return `export function ${name}(${name}Left, ${name}Right) {\n  const ${name}Same = ${name}Left ${operator} ${name}Right;\n  return [${name}Same, '${name}'];\n}\n`;
}

export const fixed = (name: string) => compare(name, '===');

export const SOURCES = {
  'src/a.js': compare('apple') + compare('apricot'),
  'src/b.js': compare('banana') + compare('berry'),
  'src/c.js': compare('cherry'),
};

/** A repository that real oxlint checks, and that has no baseline yet. */
export function linted(files: Files = SOURCES, checks: object = {}) {
  return project({
    'package.json': { name: 'legacy', type: 'module' },
    '.gitignore': 'node_modules\n.check\n',
    '.oxlintrc.json': { categories: { correctness: 'off' }, rules: { eqeqeq: 'error', 'no-debugger': 'error' } },
    'checkride.config.json': { checks: { lint: 'oxlint', links: false, ...checks } },
    ...files,
  }).link(['oxlint']);
}

/** Records and commits the baseline. */
export async function adopt(repo: Project) {
  expectExit(await repo.commit().cli(['baseline']), 0);
  return repo.commit('Record the baseline');
}

export function keysIn(repo: Project, check = 'lint') {
  return Object.keys(repo.json(BASELINE).checks[check] ?? {});
}

export function filesIn(repo: Project, check = 'lint') {
  return keysIn(repo, check).map((key) => key.split(':')[0]);
}

/** Deletes entries as a bad merge would. */
export function dropEntries(repo: Project, prefix: string) {
  const baseline = repo.json(BASELINE);
  for (const key of keysIn(repo)) if (key.startsWith(prefix)) delete baseline.checks.lint[key];
  return repo.write({ [BASELINE]: baseline });
}
