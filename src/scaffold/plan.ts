import type { Io } from '../core/io.ts';
import { planAdoption } from './adopt/plan.ts';
import { planNewProject } from './new-project.ts';
import type { InitOptions, InitPlan } from './options.ts';
import { isNewProject } from './what-is-there.ts';

/** Decides everything, and changes nothing. */
export async function planInit(root: string, options: InitOptions, io: Io): Promise<InitPlan> {
  if (isNewProject(root)) return planNewProject(root, options, io);
  return planAdoption(root, options, io);
}
