import fs from 'node:fs';
import path from 'node:path';

import { MANIFEST } from './aged-project.ts';
import { Project, REPO_ROOT, tempDir } from './project.ts';

const FIXTURES = path.join(REPO_ROOT, 'test/fixtures/released-0.1.0');

const TARGET_CHECKS = ['types', 'format', 'lint', 'struct', 'dead', 'test'].map((slot) => `app:${slot}`);
const MISE_CHECKS = [...TARGET_CHECKS, 'docs', 'links', 'spell', 'unclaimed'];

/** The checks that 0.1.0 ran in each stored project. */
export const RELEASED_CHECKS = {
  typescript: ['types', 'lint', 'struct', 'dead', 'test', 'docs', 'links', 'spell', 'typecheck-tests'],
  go: MISE_CHECKS,
  rust: MISE_CHECKS,
  adopted: ['lint', 'test', 'links', 'spell'],
};

export type ReleasedName = keyof typeof RELEASED_CHECKS;

/** The old findings of the adopted repository, by check. */
export const OLD_FINDINGS = { lint: 2, links: 1, spell: 1 };

export function stored(name: ReleasedName | 'red-run' | 'prosecheck'): {
  files: Record<string, string>;
  executable: string[];
} {
  return JSON.parse(fs.readFileSync(path.join(FIXTURES, `${name}.json`), 'utf8'));
}

/** A project as 0.1.0 left it, committed. Its runtime is a stand-in that cannot be installed. */
export function releasedProject(name: ReleasedName) {
  const { files, executable } = stored(name);
  const repo = new Project(tempDir('demo')).write(files);
  for (const file of Object.keys(files)) fs.chmodSync(repo.path(file), executable.includes(file) ? 0o755 : 0o644);
  return repo.write({ [repo.json(MANIFEST).build.tarball]: 'A stand-in.\n' }).commit('Start');
}

/** How many findings the baseline masked in the last run, by check. */
export function maskedIn(repo: Project) {
  const checks: { name: string; baselined?: number }[] = repo.json('.check/summary.json').checks;
  return Object.fromEntries(checks.flatMap(({ name, baselined }) => (baselined ? [[name, baselined]] : [])));
}
