import { findShape, renderProject } from '../../generators/compose.ts';
import type { Io } from '../core/io.ts';
import { Draft } from '../repo/draft.ts';
import { newProjectAnswers } from './answers.ts';
import { addManifest, manifestOf } from './manifest.ts';
import type { InitOptions, InitPlan } from './options.ts';
import { addRuntime, runningBuild } from './runtime.ts';

export async function planNewProject(root: string, options: InitOptions, _io: Io): Promise<InitPlan> {
  const answers = newProjectAnswers(options, root);
  const shape = findShape(answers.lang, answers.shape);
  const draft = new Draft(root);
  const build = answers.runtime ? runningBuild() : addRuntime(draft);
  const { files } = await renderProject({ ...answers, tarball: build.tarball });
  for (const { path, contents, executable } of files) draft.create(path, contents, { executable });
  addManifest(draft, manifestOf(build, answers, files));
  return {
    mode: 'new',
    creation: draft.toCreation(),
    notes: [],
    install: shape.install(answers),
    check: shape.check(answers),
  };
}
