import type { PromptObject } from 'prompts';

import { SHAPES } from '../../../generators/shapes/all.ts';
import { messageOf } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { PACKAGE_MANAGERS } from '../../model/slots.ts';
import { impliedLanguage, nameFromDirectory, newProjectAnswers } from '../answers.ts';
import { ask } from '../ask.ts';
import { type InitOptions, NEW_PROJECT_LANGUAGES } from '../options.ts';

const LANGUAGE_TITLES = { ts: 'TypeScript', go: 'Go', rust: 'Rust' };

type WizardQuestion = (options: InitOptions, root: string) => Omit<PromptObject, 'name'> | undefined;

function textQuestion(
  key: 'name' | 'module',
  message: string,
  initial: string,
  options: InitOptions,
  root: string,
): ReturnType<WizardQuestion> {
  const validate = (value: string): string | true => {
    try {
      newProjectAnswers({ ...options, [key]: value }, root);
      return true;
    } catch (error) {
      return messageOf(error);
    }
  };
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
  name: (options, root) => textQuestion('name', 'Name', nameFromDirectory(root), options, root),
  module(options, root) {
    const { module } = newProjectAnswers(options, root);
    return module === undefined ? undefined : textQuestion('module', 'Module path', module, options, root);
  },
  pm(options, root) {
    const choices = PACKAGE_MANAGERS.map((value) => ({ title: value, value }));
    return newProjectAnswers(options, root).pm && { type: 'select', message: 'Package manager', choices };
  },
};

/** Asks for what the flags left open, one question at a time, since each answer decides the next. */
export async function runWizard(flags: InitOptions, root: string, io: Io): Promise<InitOptions> {
  let options = flags;
  for (const [key, questionFor] of Object.entries(QUESTIONS)) {
    const question = Object(options)[key] === undefined && questionFor(options, root);
    // oxlint-disable-next-line no-await-in-loop -- a person answers one question at a time
    if (question) options = { ...options, [key]: await ask(question, io) };
  }
  return options;
}
