import path from 'node:path';

import valid from 'semver/functions/valid.js';
import validatePackageName from 'validate-npm-package-name';

import { HOOK_STEP, LIBRARY_SLOTS } from '../../generators/blocks/add-ons.ts';
import { packageNameProblem } from '../../generators/blocks/ts/names.ts';
import { findShape } from '../../generators/compose.ts';
import { ADD_ONS, type Answers, type PublishedRuntime } from '../../generators/model.ts';
import { SHAPES } from '../../generators/shapes/all.ts';
import { HARNESS_NAMES, HOOK_NAMES } from '../agents/names.ts';
import { suggestion } from '../lib/suggest.ts';
import { UserError } from '../model/errors.ts';
import { APP_KINDS, type Language, PACKAGE_MANAGERS, SLOT_NAMES } from '../model/slots.ts';
import type { InitOptions, InitPlan } from './options.ts';

/** For `--add`: each slot that a new project fills, and this one does not. */
export const RECOMMENDED = 'recommended';

const MAX_AUTHOR_LENGTH = 200;

/** Turns the directory's name into the closest name that every language accepts. */
export function nameFromDirectory(root: string): string {
  const plain = path
    .basename(root)
    .normalize('NFKD')
    .replaceAll(/\p{M}|['’]/gu, '');
  const words = plain.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const name = words.join('-').slice(0, 60).replace(/-$/, '') || 'app';
  return packageNameProblem(name) || name === 'types' ? `${name}-app` : name;
}

/** Checks a list flag's values against the known names, and drops duplicates. */
export function namesFrom<Name extends string>(flag: string, words: readonly string[], known: readonly Name[]): Name[] {
  return [...new Set(words)].map((word) => {
    const name = known.find((candidate) => candidate === word);
    if (name !== undefined) return name;
    throw new UserError(`--${flag} takes ${known.join(', ')}, not "${word}".${suggestion(word, known)}`);
  });
}

function runtimeFrom(spec: string): PublishedRuntime {
  const [, name = '', version = ''] = /^(.+)@(.+)$/.exec(spec) ?? [];
  if (validatePackageName(name).validForNewPackages && valid(version) === version) return { package: name, version };
  throw new UserError(`--runtime takes a package and an exact version, as in @acme/checkride@1.2.3, not "${spec}".`);
}

function authorFrom(author: string | undefined): string | undefined {
  if (author === undefined || (!/[\p{Cc}\p{Zl}\p{Zp}]/u.test(author) && author.length <= MAX_AUTHOR_LENGTH)) {
    return author?.trim() || undefined;
  }
  throw new UserError(`--author takes one line of at most ${MAX_AUTHOR_LENGTH} characters.`);
}

function licenseFrom(license: string = 'MIT'): string {
  if (/^\(?[A-Za-z\d][\w.+-]*( (OR|AND|WITH) [A-Za-z\d][\w.+-]*)*\)?$/.test(license)) return license;
  throw new UserError(`--license takes an SPDX identifier such as MIT or Apache-2.0, or UNLICENSED, not "${license}".`);
}

function additionsFrom(words: readonly string[]): Pick<Answers, 'add' | 'addOns'> {
  const names = new Set<string>(namesFrom('add', words, [...SLOT_NAMES, ...ADD_ONS, RECOMMENDED]));
  const addOns = ADD_ONS.filter((name) => names.has(name));
  const slots = [...names].flatMap((name) =>
    name === 'library' ? LIBRARY_SLOTS : SLOT_NAMES.filter((slot) => slot === name),
  );
  return { add: [...new Set(slots)], ...(addOns.length > 0 && { addOns }) };
}

/** The answers that mean the same in a new project and an existing one. */
export function commonAnswers(options: InitOptions, root: string): Omit<Answers, 'lang' | 'shape' | 'ci'> {
  if (options.noHook && options.hook) throw new UserError('--hook and --no-hook contradict each other. Pass one.');
  return {
    name: options.name ?? nameFromDirectory(root),
    scope: options.scope?.replace(/^@/, ''),
    module: options.module,
    license: licenseFrom(options.license),
    author: authorFrom(options.author),
    year: new Date().getFullYear(),
    pm: options.pm && namesFrom('pm', [options.pm], PACKAGE_MANAGERS)[0],
    runtime: options.runtime === undefined ? undefined : runtimeFrom(options.runtime),
    ...additionsFrom(options.add ?? []),
    hooks: options.noHook ? [] : options.hook && namesFrom('hook', options.hook, HOOK_NAMES),
    harnesses: options.harness && namesFrom('harness', options.harness, HARNESS_NAMES),
  };
}

const LANGUAGE_FLAGS = { pm: 'ts', scope: 'ts', kind: 'ts', module: 'go' } as const;

/** Returns the language that the flags imply, as `--shape crate` implies Rust and `--pm` implies TypeScript. */
export function impliedLanguage(options: InitOptions): Language | undefined {
  const flags: Readonly<Record<string, unknown>> = { ...options };
  const shapes = SHAPES.filter(({ name }) => name === options.shape);
  const byShape = shapes.length === 1 ? shapes[0]?.lang : undefined;
  const byFlag = Object.entries(LANGUAGE_FLAGS).find(([flag]) => flags[flag] !== undefined)?.[1];
  return options.lang ?? byShape ?? byFlag;
}

/** Checks the options of a new project and fills every default. */
export function newProjectAnswers(options: InitOptions, root: string): Answers {
  const lang = impliedLanguage(options) ?? 'ts';
  const flags: Readonly<Record<string, unknown>> = { ...options };
  for (const [flag, owner] of Object.entries(LANGUAGE_FLAGS)) {
    if (flags[flag] !== undefined && owner !== lang) throw new UserError(`--${flag} is for --lang ${owner} only.`);
  }
  const shape = findShape(lang, options.shape);
  if (options.starter === false && lang !== 'ts') throw new UserError('--no-starter is for --lang ts only.');
  if (options.add?.includes('library') && lang !== 'ts') throw new UserError('--add library is for --lang ts only.');
  const answers: Answers = {
    lang,
    shape: shape.name,
    edition: 2,
    kind: options.kind && namesFrom('kind', [options.kind], APP_KINDS)[0],
    withoutStarter: options.starter === false || undefined,
    ...commonAnswers(options, root),
    ci: options.ci ?? true,
  };
  try {
    return shape.resolve?.(answers) ?? answers;
  } catch (error) {
    if (options.name !== undefined || !shape.resolve) throw error;
    // A directory may have a name that the language reserves, such as `test` or `2048` in Rust.
    return shape.resolve({ ...answers, name: `app-${answers.name}` });
  }
}

/** The commands that install a new project and check it. */
export function commandsOfShape(answers: Answers): Pick<InitPlan, 'install' | 'check' | 'pinnedManager'> {
  const shape = findShape(answers.lang, answers.shape);
  const hookSteps = answers.addOns?.includes('git-hook') ? [HOOK_STEP] : [];
  return { install: [...shape.install(answers), ...hookSteps], check: shape.check(answers), pinnedManager: answers.pm };
}
