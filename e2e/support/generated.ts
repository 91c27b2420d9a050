import type { PackageManager } from '../../src/model/slots.ts';
import { Project, tempDir } from '../../test/support/project.ts';
import { managerEnv } from './managers.ts';
import { mustRun, packedProduct } from './provision.ts';

export interface GeneratedOptions {
  pm?: PackageManager;
  /** More flags for `init`. */
  flags?: string[];
  /** The directory's name, and so the project's. */
  directory?: string;
  /** The command that starts another build, in place of the packed product. */
  program?: string[];
}

/** A new TypeScript project from the packed product, installed and committed. Its manager is on its `PATH`. */
export async function generatedProject(shape = 'flat', options: GeneratedOptions = {}) {
  const { pm = 'pnpm', flags = [], directory = 'demo' } = options;
  const [{ checkride }, env] = await Promise.all([packedProduct(), managerEnv(pm)]);
  const generated = new Project(tempDir(directory));
  generated.env = env;
  await mustRun(generated, [...(options.program ?? [checkride]), 'init', '--shape', shape, '--pm', pm, ...flags]);
  await mustRun(generated, [pm, 'install']);
  return generated.commit('Start');
}
