import { renderProject } from '../../../generators/compose.ts';
import type { Answers } from '../../../generators/model.ts';
import { addAgentFiles, detectClients } from '../../agents/install/setup.ts';
import { UserError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { Draft } from '../../project/draft.ts';
import { readPackageJson } from '../../project/package-json.ts';
import { commandsOfShape, newProjectAnswers } from '../answers.ts';
import { canAsk } from '../ask.ts';
import { addManifest, type Manifest, manifestOf, readManifest, withUserFiles } from '../manifest.ts';
import type { InitOptions, InitPlan } from '../options.ts';
import { addRuntime, runningBuild } from '../runtime.ts';
import type { LayeredFiles } from '../template/apply.ts';
import { UNFINISHED_FILE } from './directory.ts';
import { addAroundExisting, answersInFiles } from './existing-files.ts';
import { runWizard } from './wizard.ts';

/** Vite reads `#`, `?` and `\` as URL syntax, and a colon splits `PATH`, where scripts find their tools. */
function assertToolsCanRunIn(root: string): void {
  const character = /[#?\\:\p{Cc}]/u.exec(root)?.[0];
  if (character === undefined) return;
  throw new UserError(
    `A TypeScript project's tools cannot run in ${root}, since the path holds ${JSON.stringify(character)}. Choose another directory.`,
  );
}

async function answersFor(draft: Draft, flags: InitOptions, io: Io): Promise<Answers> {
  const inFiles = await answersInFiles(draft.root);
  if (inFiles.pm && flags.pm && inFiles.pm !== flags.pm) {
    throw new UserError(
      `${draft.root} is set up for ${inFiles.pm}, by its package.json or lockfile. Drop --pm ${flags.pm}.`,
    );
  }
  const known = { ...inFiles, ...flags };
  const options = canAsk(io) && !flags.yes ? await runWizard(known, draft.root, io) : known;
  const answers = newProjectAnswers(options, draft.root);
  if (answers.lang === 'ts') assertToolsCanRunIn(draft.root);
  return { ...answers, harnesses: answers.harnesses ?? detectClients(draft) };
}

/** Whether `init` must vendor checkride, because the project gets it in no other way. */
function needsRuntime(root: string, answers: Answers, unfinished: Manifest | undefined): boolean {
  if (unfinished) return unfinished.build.tarball !== undefined;
  return answers.runtime === undefined && readPackageJson(root)?.dependencies['checkride'] === undefined;
}

export async function planNewProject(root: string, options: InitOptions, io: Io): Promise<InitPlan> {
  const draft = new Draft(root);
  const unfinished = readManifest(root, UNFINISHED_FILE);
  const usesTemplate =
    options.template !== undefined || options.set !== undefined || unfinished?.template !== undefined;
  const templates = usesTemplate ? await import('../template/apply.ts') : undefined;
  const source = await templates?.templateForInit(draft.root, options, unfinished?.template, io);
  const answers = unfinished?.answers ?? (await answersFor(draft, { ...templates?.choicesOf(source), ...options }, io));
  const build = needsRuntime(root, answers, unfinished) ? addRuntime(draft) : runningBuild();
  const { files, contributions } = await renderProject({ ...answers, tarball: build.tarball });
  const sources = { ...options, earlier: unfinished?.template };
  const layered: LayeredFiles = (await templates?.applyTemplate(files, source, answers, sources, io)) ?? {
    files,
    binaries: [],
  };
  addAroundExisting(draft, layered.files);
  for (const { path, contents, executable } of layered.binaries) draft.create(path, contents, { executable });
  const { pm: packageManager, hooks, harnesses } = answers;
  addAgentFiles(draft, { packageManager, notes: contributions.agents, hooks, harnesses, force: options.force });
  addManifest(
    draft,
    withUserFiles(draft, { ...manifestOf(build, answers, files), template: layered.template }, unfinished),
  );
  const description = `${answers.name} (${[answers.lang, answers.shape, answers.pm].filter(Boolean).join(', ')})`;
  const notes = [
    unfinished ? `Finishing ${description}, which an earlier init began.` : `A new project: ${description}`,
  ];
  return { mode: 'new', creation: draft.toCreation(), notes, ...commandsOfShape(answers) };
}
