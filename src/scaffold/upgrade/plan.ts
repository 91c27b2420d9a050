import path from 'node:path';
import { isDeepStrictEqual as isSame } from 'node:util';

import { renderProject } from '../../../generators/compose.ts';
import { ADOPTED, type Answers, type CommandLine } from '../../../generators/model.ts';
import { cliInvocationOf } from '../../agents/install/invocation.ts';
import { refreshHooks } from '../../agents/install/setup.ts';
import { AGENTS_FILE, renderStanza, stanzaIn, withStanza } from '../../agents/install/stanza.ts';
import { readText } from '../../lib/fs/files.ts';
import { describeBuild } from '../../model/build.ts';
import type { Creation } from '../../model/creation.ts';
import { UserError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { Draft } from '../../project/draft.ts';
import { nextSteps } from '../adopt/next-steps.ts';
import { applyProjectStyle } from '../adopt/style.ts';
import { addManifest, type Manifest, manifestOf } from '../manifest.ts';
import { hasConflictMarkers } from '../merge/lines.ts';
import { applyTemplate, NO_TEMPLATE_TO_SET } from '../template/apply.ts';
import type { TemplateAnswerSources } from '../template/questions.ts';
import { loadTemplate, locationOf, parseSpec, type Template } from '../template/source.ts';
import { FileUpgrade } from './files.ts';
import type { Journal } from './journal.ts';
import { nextBuild, retireTarball, withRunningPin } from './runtime.ts';

export interface UpgradeChoices extends TemplateAnswerSources {
  /** `<directory or git URL>[#ref]`, or `#ref` of the project's template. */
  readonly template?: string | undefined;
}

export interface UpgradePlan {
  readonly creation: Creation;
  /** What changes, and what was left alone and why. */
  readonly notes: readonly string[];
  readonly conflicts: readonly string[];
  readonly steps: readonly CommandLine[];
}

/** The managed files that still hold the markers of an upgrade. */
export function filesWithConflicts(
  root: string,
  { files, template }: Manifest,
  others: readonly string[] = [],
): string[] {
  const names = new Set([...Object.keys({ ...files, ...template?.files }), ...others]);
  return [...names].filter((file) => hasConflictMarkers(readText(path.join(root, file)) ?? ''));
}

async function templateFor(
  root: string,
  { template: record }: Manifest,
  choices: UpgradeChoices,
  io: Io,
): Promise<Template | undefined> {
  const location = record && locationOf(record.source, root);
  const recorded = location === undefined ? undefined : { location, ref: record?.ref, follows: true };
  const wanted = choices.template === undefined ? recorded : parseSpec(choices.template, io.cwd, location);
  if (!wanted && choices.set) throw new UserError(NO_TEMPLATE_TO_SET);
  return wanted && loadTemplate({ ...wanted, notBefore: record?.commit }, root, io);
}

/** A stanza that the user removed or edited stays as they left it. */
function refreshStanza(draft: Draft, { pm }: Answers, paragraphs: readonly string[], notes: string[]): void {
  const stanza = renderStanza(cliInvocationOf(draft, pm), paragraphs);
  try {
    draft.edit(AGENTS_FILE, (text) => (stanzaIn(text ?? '') ? withStanza(text, stanza, false) : undefined));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    notes.push(`${AGENTS_FILE} keeps the stanza that you edited. "checkride agent-setup --force" replaces it.`);
  }
}

function describeTemplate({ template }: Manifest): string {
  if (!template) return 'none';
  const ref = template.ref ? `#${template.ref}` : '';
  const commit = template.commit ? ` (${template.commit.slice(0, 8)})` : '';
  return template.source + ref + commit;
}

function headlines(before: Manifest, after: Manifest): string[] {
  const pairs = [
    ['checkride', describeBuild(before.build), describeBuild(after.build)],
    ['Template', describeTemplate(before), describeTemplate(after)],
  ];
  return pairs.flatMap(([what, from, to]) => (from === to ? [] : [`${what}: ${from} -> ${to}`]));
}

function stepsAfter(draft: Draft, answers: Answers, isResumed: boolean): CommandLine[] {
  const changed = draft.toCreation().files.filter(({ action }) => action !== 'keep');
  const pinsMoved =
    isResumed || changed.some((file) => /(^|\/)(package\.json|pnpm-workspace\.yaml|\.?mise\.toml)$/.test(file.path));
  const { install, check } = nextSteps(draft, answers, isResumed);
  return [...(pinsMoved ? install : []), check];
}

/** Plans the upgrade. It writes nothing to the project. */
export async function planUpgrade(
  root: string,
  manifest: Manifest,
  journal: Journal,
  choices: UpgradeChoices,
  io: Io,
): Promise<UpgradePlan> {
  const draft = new Draft(root);
  const notes: string[] = [];
  const answers = withRunningPin(manifest.answers, notes);
  const build = nextBuild(draft, manifest.build);
  const isNewBuild = build.id !== manifest.build.id;
  const { files, contributions } = await renderProject({ ...answers, tarball: build.tarball });
  const template = await templateFor(root, manifest, choices, io);
  const layered = await applyTemplate(files, template, answers, { ...choices, earlier: manifest.template }, io);

  const upgrade = new FileUpgrade(draft, manifest, notes);
  upgrade.apply(layered, (file) => journal.wrote(file));
  // Conflict markers are written last. So if a killed upgrade left some, the steps below are done, and package.json may
  // not parse.
  const leftMarked = filesWithConflicts(
    root,
    manifest,
    layered.files.map((file) => file.path),
  );
  if (leftMarked.length === 0) {
    refreshStanza(draft, answers, contributions.agents, notes);
    if (isNewBuild) refreshHooks(draft);
    await retireTarball(draft, { cwd: root, env: io.env, signal: io.signal }, manifest.build, build, notes);
  }
  const earlierBuilds = manifest.build.version === build.version ? (manifest.superseded ?? []) : [];
  const superseded = isNewBuild ? [...earlierBuilds, manifest.build.id] : manifest.superseded;
  const next = { ...manifestOf(build, answers, files), kept: manifest.kept, superseded, template: layered.template };
  if (!isSame(JSON.parse(JSON.stringify(next)), manifest)) addManifest(draft, next);
  if (answers.shape === ADOPTED) applyProjectStyle(draft);

  const steps = leftMarked.includes('package.json') ? [] : stepsAfter(draft, answers, journal.isOpen);
  for (const [file, text] of upgrade.marked) draft.write(file, text);
  const binaryConflicts = upgrade.binaryConflicts.map(
    (file) => `${file} is binary, and both sides changed it. The new one is ${file}.upgrade.`,
  );
  return {
    creation: draft.toCreation(),
    notes: [...headlines(manifest, next), ...notes, ...binaryConflicts],
    conflicts: [...leftMarked, ...upgrade.marked.keys(), ...upgrade.binaryConflicts],
    steps,
  };
}
