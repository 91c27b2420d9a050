import { deepMerge } from '../src/lib/deep-merge.ts';
import { suggestion } from '../src/lib/suggest.ts';
import { UserError } from '../src/model/errors.ts';
import type { Language, SlotName } from '../src/model/slots.ts';
import { ADD_ON_BLOCKS } from './blocks/add-ons.ts';
import { ADDABLE_BLOCKS } from './blocks/addable.ts';
import { inTarget } from './blocks/in-target.ts';
import { oxfmt } from './blocks/ts/oxfmt.ts';
import {
  ADOPTED,
  type Answers,
  type Block,
  type Contributions,
  type Inputs,
  type Shape,
  type Table,
  type TargetAddition,
} from './model.ts';
import { type RenderedFile, renderFiles } from './render.ts';
import { SHAPES } from './shapes/all.ts';

export interface Rendering {
  readonly files: readonly RenderedFile[];
  readonly contributions: Contributions;
}

/** Finds a shape by its name. Without a name, it returns the language's default shape. */
export function findShape(lang: Language, name?: string): Shape {
  const shapes = SHAPES.filter((shape) => shape.lang === lang);
  const found = shapes.find((shape) => name === undefined || shape.name === name);
  if (found) return found;
  if (shapes.length === 0) throw new UserError(`init cannot create a ${lang} project. Choose another --lang.`);
  const names = shapes.map((shape) => shape.name);
  throw new UserError(`--shape takes ${names.join(', ')} for ${lang}, not "${name}".${suggestion(name ?? '', names)}`);
}

/** The block that sets up a slot for a language. */
export function blockForSlot(slot: SlotName, { lang, starter }: Pick<Answers, 'lang' | 'starter'>): Block {
  // Prettier would need a plugin for some of a framework's files.
  if (slot === 'format' && starter) return oxfmt;
  const offered = ADDABLE_BLOCKS.filter((block) => block.langs?.includes(lang) ?? true);
  const found = offered.find((block) => block.slot === slot);
  if (found) return found;
  const slots = new Set(offered.map((block) => block.slot));
  throw new UserError(`--add cannot set up "${slot}" for ${lang}. It takes ${[...slots].join(', ')}.`);
}

function contributionsOf(blocks: readonly Block[], inputs: Inputs): Contributions {
  const provided = blocks.map((block) => block.provide?.(inputs) ?? {});
  const list = <Item>(pick: (contributions: Partial<Contributions>) => readonly Item[] | undefined): Item[] => [
    ...new Set(provided.flatMap((contributions) => pick(contributions) ?? [])),
  ];
  const table = (key: 'packageJson' | 'mise' | 'checks' | 'config'): Table =>
    Object(provided.reduce<unknown>((merged, contributions) => deepMerge(merged, contributions[key]), {}));
  return {
    files: list((contributions) => contributions.files),
    devDependencies: Object.fromEntries(list((contributions) => Object.entries(contributions.devDependencies ?? {}))),
    packageJson: table('packageJson'),
    mise: table('mise'),
    checks: table('checks'),
    config: table('config'),
    agents: list((contributions) => contributions.agents),
    ignore: list((contributions) => contributions.ignore),
    words: list((contributions) => contributions.words),
    ciSteps: list((contributions) => contributions.ciSteps),
    laterCiSteps: list((contributions) => contributions.laterCiSteps),
  };
}

function renderBlocks(blocks: readonly Block[], inputs: Inputs): Rendering {
  const contributions = contributionsOf(blocks, inputs);
  const assembled = blocks.flatMap((block) => block.assemble?.(contributions, inputs) ?? []);
  return { contributions, files: renderFiles([...contributions.files, ...assembled], inputs) };
}

/** A target's code was there before its tools, so they are set up as in an adopted repository. */
function blockForTarget(addition: TargetAddition): Block {
  const { lang, pm, slots } = addition;
  const blocks = slots.map((slot) => blockForSlot(slot, { lang }));
  return {
    provide: (inputs) =>
      inTarget(addition, contributionsOf(blocks, { ...inputs, lang, pm, shape: ADOPTED, starter: undefined })),
  };
}

/**
 * Renders every file of a new project, or what checkride adds to an adopted one. It uses only the answers, and neither
 * reads nor writes the project.
 */
export async function renderProject(inputs: Inputs): Promise<Rendering> {
  // An adopted repository's blocks load the registry of tools, which a new project can do without.
  const blocks =
    inputs.shape === ADOPTED
      ? (await import('./shapes/adopted.ts')).adoptedBlocks(inputs)
      : findShape(inputs.lang, inputs.shape).blocks.filter((block) => !block.isNewInEdition || inputs.edition);
  const missing = inputs.add.filter((slot) => !blocks.some((block) => block.slot === slot));
  const added = new Set(missing.map((slot) => blockForSlot(slot, inputs)));
  const addOns = (inputs.addOns ?? []).map((name) => ADD_ON_BLOCKS[name]);
  return renderBlocks([...blocks, ...added, ...addOns, ...(inputs.addTo ?? []).map(blockForTarget)], inputs);
}
