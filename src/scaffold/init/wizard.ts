import { ADD_ON_DESCRIPTIONS } from '../../../generators/blocks/add-ons.ts';
import { APP_CHOICES } from '../../../generators/blocks/ts/apps.ts';
import { ADD_ONS } from '../../../generators/model.ts';
import { SHAPES } from '../../../generators/shapes/all.ts';
import { detectClients } from '../../agents/install/setup.ts';
import { DEFAULT_CLIENT, HARNESS_NAMES } from '../../agents/names.ts';
import { messageOf } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { PACKAGE_MANAGERS } from '../../model/slots.ts';
import { Draft } from '../../project/draft.ts';
import { impliedLanguage, nameFromDirectory, newProjectAnswers } from '../answers.ts';
import { askFor, type Question } from '../ask.ts';
import { type InitOptions, NEW_PROJECT_LANGUAGES } from '../options.ts';

const LANGUAGE_TITLES = { ts: 'TypeScript', go: 'Go', rust: 'Rust' };

type WizardQuestion = (options: InitOptions, root: string) => Question | undefined;

function problemWith(options: InitOptions, root: string): string | undefined {
  try {
    newProjectAnswers(options, root);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

const SEVERAL = { type: 'multiselect', instructions: false, hint: 'Space selects' } as const;

function textQuestion(
  key: 'name' | 'module',
  message: string,
  initial: string,
  options: InitOptions,
  root: string,
): ReturnType<WizardQuestion> {
  const validate = (value: string): string | true => problemWith({ ...options, [key]: value }, root) ?? true;
  return { type: 'text', message, initial, validate };
}

const QUESTIONS: Readonly<Record<string, WizardQuestion>> = {
  lang(options) {
    const fits = (lang: string): boolean =>
      SHAPES.some((shape) => shape.lang === lang && shape.name === (options.shape ?? shape.name));
    const choices = NEW_PROJECT_LANGUAGES.filter(fits).map((value) => ({ title: LANGUAGE_TITLES[value], value }));
    return impliedLanguage(options) || choices.length < 2
      ? undefined
      : { type: 'select', message: 'Language', choices };
  },
  shape(options, root) {
    const shapes = SHAPES.filter((shape) => shape.lang === newProjectAnswers(options, root).lang);
    const choices = shapes.map(({ name, description }) => ({ title: name, value: name, description }));
    return { type: 'select', message: 'Shape', choices };
  },
  kind(options, root) {
    const { lang, shape } = newProjectAnswers(options, root);
    const library =
      shape === 'flat' ? [{ title: 'library', value: '', description: 'A package for others to import' }] : [];
    const apps = APP_CHOICES.filter(({ value }) => !problemWith({ ...options, kind: value }, root));
    return lang === 'ts' && apps.length > 0
      ? { type: 'select', message: 'Kind', choices: [...library, ...apps] }
      : undefined;
  },
  name: (options, root) => textQuestion('name', 'Name', nameFromDirectory(root), options, root),
  module(options, root) {
    const { module } = newProjectAnswers(options, root);
    return module === undefined ? undefined : textQuestion('module', 'Module path', module, options, root);
  },
  pm(options, root) {
    const choices = PACKAGE_MANAGERS.map((value) => ({ title: value, value }));
    return newProjectAnswers(options, root).pm && { type: 'select', message: 'Package manager', choices };
  },
  add(options, root) {
    const fitting = ADD_ONS.filter((name) => !problemWith({ ...options, add: [name] }, root));
    const choices = fitting.map((value) => ({ title: value, value, description: ADD_ON_DESCRIPTIONS[value] }));
    return { ...SEVERAL, message: 'Add-ons', choices };
  },
  harness({ noHook }, root) {
    const detected = detectClients(new Draft(root));
    const others = HARNESS_NAMES.filter((name) => name !== DEFAULT_CLIENT);
    const choices = others.map((value) => ({ title: value, value, selected: detected.includes(value) }));
    return noHook ? undefined : { ...SEVERAL, message: 'Agents besides Claude Code', choices };
  },
};

/** Asks for what the flags left open, one question at a time, since each answer decides the next. */
export async function runWizard(flags: InitOptions, root: string, io: Io): Promise<InitOptions> {
  let options = flags;
  for (const [key, questionFor] of Object.entries(QUESTIONS)) {
    const question = Object(options)[key] === undefined && questionFor(options, root);
    // oxlint-disable-next-line no-await-in-loop -- a person answers one question at a time
    if (question) options = { ...options, [key]: (await askFor(question, io)) || undefined };
  }
  return options;
}
