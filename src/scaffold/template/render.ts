import { isUtf8 } from 'node:buffer';

import type { Answers } from '../../../generators/model.ts';
import { createRenderer, HELPER_NAMES, type RenderTemplate } from '../../../generators/render.ts';
import { wordsIn } from '../../../generators/words.ts';
import { sha256 } from '../../lib/digest.ts';
import { parseJsonc } from '../../lib/formats/json.ts';
import { pathMatcher } from '../../lib/fs/globs.ts';
import { stringsIn } from '../../lib/unknown.ts';
import { messageOf, UserError } from '../../model/errors.ts';
import { OUT_DIR, RUNTIME_DIR } from '../../model/names.ts';
import type { TemplateAnswers } from './questions.ts';
import { FILES_DIR, SETTINGS_FILE, type TemplateFile } from './read.ts';
import type { Layer } from './record.ts';
import type { Template } from './source.ts';

export interface RenderedLayer extends Layer {
  readonly path: string;
  /** Only a binary file has this. */
  readonly bytes?: Buffer;
  readonly executable: boolean;
  readonly starter: boolean;
}

function valuesFor({ settings, label }: Template, project: Answers, answers: TemplateAnswers): object {
  const { name, lang, shape, license, year, scope = '', module = '', author = '', pm = '' } = project;
  const words = wordsIn(stringsIn(Object.values(answers)));
  const own = { name, lang, shape, license, year, scope, module, author, pm, words };
  const isTaken = (key: string): boolean => key in own || HELPER_NAMES.includes(key);
  const badKey = Object.keys(answers).find((key) => isTaken(key) || !/^[A-Za-z][\w-]*$/.test(key));
  if (badKey !== undefined)
    throw new UserError(`${label}: ${SETTINGS_FILE}: "${badKey}" cannot name a question. Rename it.`);
  const unasked = Object.values(settings.when).find((key) => typeof answers[key] !== 'boolean');
  if (unasked !== undefined)
    throw new UserError(`${label}: ${SETTINGS_FILE}: "when" names "${unasked}", which is no boolean question.`);
  return { ...answers, ...own };
}

/** A template may not write to `.git`, where git would run its hooks, or to checkride's own directories. */
function assertInProject(file: string): void {
  const segments = file.toLowerCase().split('/');
  const isUnsafe = segments.some((segment) => ['', '.', '..', '.git'].includes(segment) || /[\\\p{C}]/u.test(segment));
  if (isUnsafe || [RUNTIME_DIR, OUT_DIR].includes(segments[0] ?? '')) {
    throw new Error(`it would write ${JSON.stringify(file)}, and a template may write only the project's own files`);
  }
}

function contentsOf(
  { name, bytes }: TemplateFile,
  file: string,
  render: (text: string) => string,
): Pick<RenderedLayer, 'text' | 'sha256' | 'bytes'> {
  const isText = isUtf8(bytes) && !bytes.includes(0);
  if (!name.endsWith('.hbs')) return isText ? { text: bytes.toString() } : { bytes, sha256: sha256(bytes) };
  if (!isText) throw new Error('it is not UTF-8. Save it as UTF-8');
  const text = render(new TextDecoder().decode(bytes));
  if (/\.jsonc?$/.test(file)) parseJsonc(text, file);
  return { text };
}

/** Partials are refused, because one that calls itself would never end. */
function withoutPartials(render: RenderTemplate, values: object): (text: string) => string {
  return (text) => {
    if (/(?<!\\)\{\{~?#?[>*]/.test(text)) throw new Error('templates have no partials or decorators');
    return render(text, values);
  };
}

/** Renders the template's files and their paths. It runs no code from the template. */
export async function renderTemplate(
  template: Template,
  project: Answers,
  answers: TemplateAnswers,
): Promise<RenderedLayer[]> {
  const { settings, label } = template;
  const render = withoutPartials(await createRenderer(), valuesFor(template, project, answers));
  const isLeftOut = pathMatcher(Object.entries(settings.when).flatMap(([glob, key]) => (answers[key] ? [] : [glob])));
  const [isStarter, isReplacing] = [pathMatcher(settings.starter), pathMatcher(settings.replace)];
  return template.files.flatMap((source): RenderedLayer[] => {
    try {
      const file = render(source.name.replace(/\.hbs$/, ''));
      if (isLeftOut(file)) return [];
      assertInProject(file);
      const contents = contentsOf(source, file, render);
      return [
        {
          path: file,
          ...contents,
          ...(isReplacing(file) && { replaces: true }),
          executable: source.executable,
          starter: isStarter(file),
        },
      ];
    } catch (error) {
      throw new UserError(`${label}: ${FILES_DIR}/${source.name}: ${messageOf(error).replace(/\.$/, '')}.`);
    }
  });
}
