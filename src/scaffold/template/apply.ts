import type { Answers } from '../../../generators/model.ts';
import type { RenderedFile } from '../../../generators/render.ts';
import { UserError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { valueIn } from '../merge/syntaxes.ts';
import type { InitOptions } from '../options.ts';
import { overlay } from './overlay.ts';
import { answerQuestions, type TemplateAnswerSources } from './questions.ts';
import { FILES_DIR } from './read.ts';
import type { TemplateRecord } from './record.ts';
import { type RenderedLayer, renderTemplate } from './render.ts';
import { loadTemplate, locationOf, parseSpec, type Template } from './source.ts';

export interface BinaryFile extends Omit<RenderedFile, 'contents'> {
  readonly contents: Buffer;
}

/** A shape's files with a template laid over them, if there is one. */
export interface LayeredFiles {
  readonly files: readonly RenderedFile[];
  readonly binaries: readonly BinaryFile[];
  readonly template?: TemplateRecord;
}

export const NO_TEMPLATE_TO_SET = '--set answers a question of a template, so it needs --template.';

/** Loads the template that `--template` names, or the one that a killed `init` had started with. */
export async function templateForInit(
  root: string,
  options: InitOptions,
  unfinished: TemplateRecord | undefined,
  io: Io,
): Promise<Template | undefined> {
  if (options.template === undefined && unfinished) {
    return {
      ...(await loadTemplate({ location: locationOf(unfinished.source, root), ref: unfinished.commit }, root, io)),
      ref: unfinished.ref,
    };
  }
  if (options.template === undefined && options.set) throw new UserError(NO_TEMPLATE_TO_SET);
  return options.template === undefined ? undefined : loadTemplate(parseSpec(options.template, io.cwd), root, io);
}

/** The `lang` and `shape` that a template is made for. */
export function choicesOf(template: Template | undefined): InitOptions {
  const { lang, shape } = template?.settings ?? {};
  return { ...(lang && { lang }), ...(shape && { shape }) };
}

function assertFits({ settings, label }: Template, project: Answers): void {
  const key = (['lang', 'shape'] as const).find((name) => (settings[name] ?? project[name]) !== project[name]);
  if (key)
    throw new UserError(
      `The template ${label} is for --${key} ${settings[key]}, and this project's is ${project[key]}.`,
    );
}

/** Refuses a template file that does not parse, because it would replace the shape's file and lose its settings. */
function assertMerges({ path, text, replaces }: RenderedLayer, under: RenderedFile | undefined, label: string): void {
  if (!under || replaces || valueIn(path, under.contents) === undefined || valueIn(path, text ?? '\0') !== undefined)
    return;
  throw new UserError(
    `${label}: ${FILES_DIR}/${path} does not parse, so it cannot be merged into the project's. Fix its syntax.`,
  );
}

export async function applyTemplate(
  shapeFiles: readonly RenderedFile[],
  template: Template | undefined,
  project: Answers,
  sources: TemplateAnswerSources & { readonly earlier?: TemplateRecord | undefined },
  io: Io,
): Promise<LayeredFiles> {
  if (!template) return { files: shapeFiles, binaries: [] };
  assertFits(template, project);
  const answers = await answerQuestions(template, sources, sources.earlier?.answers ?? {}, io);
  const files = new Map(shapeFiles.map((file) => [file.path, file]));
  const binaries: BinaryFile[] = [];
  const bases: [string, TemplateRecord['files'][string]][] = [];
  for (const layer of await renderTemplate(template, project, answers)) {
    const { path, text, sha256, replaces, bytes } = layer;
    const under = files.get(path);
    assertMerges(layer, under, template.label);
    const traits = { path, starter: layer.starter || under?.starter === true, executable: layer.executable };
    files.delete(path);
    if (bytes) binaries.push({ ...traits, contents: bytes });
    else files.set(path, { ...traits, contents: overlay(path, under?.contents, layer) ?? '' });
    if (!traits.starter) bases.push([path, { text, sha256, replaces }]);
  }
  const { source, ref, commit } = template;
  return {
    files: [...files.values()],
    binaries,
    template: { source, ref, commit, answers, files: Object.fromEntries(bases) },
  };
}
