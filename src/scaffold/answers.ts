import path from 'node:path';

import semver from 'semver';
import validatePackageName from 'validate-npm-package-name';

import { findShape } from '../../generators/compose.ts';
import type { Answers, PublishedRuntime } from '../../generators/model.ts';
import { UserError } from '../core/errors.ts';
import { isSlot, SLOT_NAMES, type SlotName } from '../core/slots.ts';
import { suggestion } from '../core/suggest.ts';
import type { InitOptions } from './options.ts';

const MAX_AUTHOR_LENGTH = 200;

/** A name that every language accepts, as near to the directory's as can be. */
export function nameFromDirectory(root: string): string {
  const plain = path
    .basename(root)
    .normalize('NFKD')
    .replaceAll(/\p{M}|['’]/gu, '');
  const words = plain.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return words.join('-').slice(0, 60).replace(/-$/, '') || 'app';
}

function slotFrom(name: string): SlotName {
  if (isSlot(name)) return name;
  throw new UserError(`--add takes slots, and "${name}" is not one.${suggestion(name, SLOT_NAMES)}`);
}

function runtimeFrom(spec: string): PublishedRuntime {
  const [, name = '', version = ''] = /^(.+)@(.+)$/.exec(spec) ?? [];
  if (validatePackageName(name).validForNewPackages && semver.valid(version) === version)
    return { package: name, version };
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

/** The answers that mean the same in a new project and an existing one. */
export function commonAnswers(options: InitOptions, root: string): Omit<Answers, 'lang' | 'shape' | 'ci'> {
  if (options.noHook && options.hook) throw new UserError('--hook and --no-hook contradict each other. Give one.');
  return {
    name: options.name ?? nameFromDirectory(root),
    scope: options.scope?.replace(/^@/, ''),
    module: options.module,
    license: licenseFrom(options.license),
    author: authorFrom(options.author),
    year: new Date().getFullYear(),
    pm: options.pm,
    runtime: options.runtime === undefined ? undefined : runtimeFrom(options.runtime),
    add: [...new Set(options.add?.map(slotFrom))],
    hooks: options.noHook ? [] : options.hook,
    harnesses: options.harness,
  };
}

const LANGUAGE_FLAGS = { pm: 'ts', scope: 'ts', module: 'go' } as const;

/** Checks the options of a new project and fills every default. */
export function newProjectAnswers(options: InitOptions, root: string): Answers {
  const { lang = 'ts', ci = true } = options;
  const given: Readonly<Record<string, unknown>> = { ...options };
  for (const [flag, owner] of Object.entries(LANGUAGE_FLAGS)) {
    if (given[flag] !== undefined && owner !== lang) throw new UserError(`--${flag} is for --lang ${owner} only.`);
  }
  const shape = findShape(lang, options.shape);
  const answers: Answers = { lang, shape: shape.name, ...commonAnswers(options, root), ci };
  return shape.resolve?.(answers) ?? answers;
}
