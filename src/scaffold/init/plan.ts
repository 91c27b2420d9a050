import { UserError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { readManifest } from '../manifest.ts';
import type { InitOptions, InitPlan } from '../options.ts';
import { isNewProject } from './directory.ts';
import { planNewProject } from './new-project.ts';

/** Plans a new project or an adoption, depending on what the directory holds. It writes nothing. */
export async function planInit(root: string, options: InitOptions, io: Io): Promise<InitPlan> {
  if (options.target !== undefined && (!options.add || isNewProject(root)))
    throw new UserError('--target says where --add goes, in a repository that has targets. Drop it.');
  if (isNewProject(root)) return planNewProject(root, options, io);
  if ((options.template !== undefined || options.set) && !readManifest(root)?.template) {
    throw new UserError(
      `--template and --set are for a new project, and ${root} holds one. Run init without them, then "checkride upgrade --template <source>".`,
    );
  }
  // It loads every tool and task reader, which a new project can do without.
  return (await import('../adopt/plan.ts')).planAdoption(root, options, io);
}
