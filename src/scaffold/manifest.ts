import path from 'node:path';

import * as z from 'zod';

import { ADD_ONS, type Answers, FRAMEWORKS } from '../../generators/model.ts';
import type { RenderedFile } from '../../generators/render.ts';
import { serialize } from '../../generators/serialize.ts';
import { HARNESS_NAMES, HOOK_NAMES } from '../agents/names.ts';
import { validate } from '../config/validate.ts';
import { readJsonc } from '../lib/formats/json.ts';
import { valueAt } from '../lib/unknown.ts';
import { UserError } from '../model/errors.ts';
import { CONFIG_FILE, MANIFEST_FILE, SKIP_SPELLING } from '../model/names.ts';
import { APP_KINDS, PACK_NAMES, PACKAGE_MANAGERS, SLOT_NAMES } from '../model/slots.ts';
import type { Draft } from '../project/draft.ts';
import type { RuntimeBuild } from './runtime.ts';
import { TemplateRecord } from './template/record.ts';

/** Whether checkride adds to this file when the repository already has it. Any other existing file is never touched. */
export const isSharedFile = (file: string): boolean =>
  ['package.json', '.gitignore', 'mise.toml', CONFIG_FILE].includes(path.basename(file));

const SCHEMA_VERSION = 1;

/** What `upgrade` needs to merge without the build that wrote the project. */
export interface Manifest {
  readonly schema_version: typeof SCHEMA_VERSION;
  readonly build: RuntimeBuild;
  readonly answers: Answers;
  /**
   * The text that checkride rendered for each managed file, before any merge. For a shared file, it is only what
   * checkride added.
   */
  readonly files: Readonly<Record<string, string>>;
  /** The files that existed before `init`, and that checkride therefore never wrote. */
  readonly kept?: readonly string[] | undefined;
  /** The ids of the builds that the project was upgraded from, since its version last changed. */
  readonly superseded?: readonly string[] | undefined;
  readonly template?: TemplateRecord | undefined;
}

const text = z.string().optional();

const lang = z.enum(PACK_NAMES).exclude(['repo']);
const pm = z.enum(PACKAGE_MANAGERS).optional();
const slots = z.array(z.enum(SLOT_NAMES));

const Install = z.object({
  tool: z.string(),
  version: text,
  inputs: z.record(z.string(), z.union([z.string(), z.boolean()])).optional(),
  isPinned: z.literal(true).optional(),
  directory: z.string(),
  commands: z.array(z.string()),
});

const ManifestFile = z.object({
  schema_version: z.literal(SCHEMA_VERSION),
  build: z.object({ version: z.string(), id: z.string(), tarball: text }),
  answers: z.object({
    lang,
    shape: z.string(),
    name: z.string(),
    edition: z.literal(2).optional(),
    kind: z.enum(APP_KINDS).optional(),
    withoutStarter: z.literal(true).optional(),
    scope: text,
    module: text,
    license: z.string(),
    author: text,
    year: z.int(),
    pm,
    runtime: z.object({ package: z.string(), version: z.string() }).optional(),
    add: slots,
    addOns: z.array(z.enum(ADD_ONS)).optional(),
    starter: z.object({ framework: z.enum(FRAMEWORKS), page: text, viteConfig: text }).optional(),
    addTo: z.array(z.object({ target: z.string(), lang, root: z.string(), pm, slots })).optional(),
    withoutMise: z.literal(true).optional(),
    ci: z.boolean(),
    installs: z.array(Install).optional(),
    workflow: z
      .object({ file: z.string(), directory: z.string(), pins: z.record(z.string(), z.string()), header: text })
      .optional(),
    hooks: z.array(z.enum(HOOK_NAMES)).optional(),
    harnesses: z.array(z.enum(HARNESS_NAMES)).optional(),
  }),
  files: z.record(z.string(), z.string()),
  kept: z.array(z.string()).optional(),
  superseded: z.array(z.string()).optional(),
  template: TemplateRecord.optional(),
});

export function parseManifest(value: unknown, file: string): Manifest {
  if (Number(valueAt(value, 'schema_version')) > SCHEMA_VERSION) {
    throw new UserError(`${file} was written by a newer checkride. Run that version, or a later one.`);
  }
  return validate(ManifestFile, value, file);
}

/** Reads the manifest, or returns `undefined` when the file does not exist. */
export function readManifest(root: string, name: string = MANIFEST_FILE): Manifest | undefined {
  const file = path.join(root, name);
  const value = readJsonc(file);
  return value === undefined ? undefined : parseManifest(value, file);
}

/** Builds the manifest. Starter files are left out, because `upgrade` never touches them. */
export function manifestOf(build: RuntimeBuild, answers: Answers, files: readonly RenderedFile[]): Manifest {
  const bases = files.filter(({ starter }) => !starter).map((file) => [file.path, file.contents]);
  return { schema_version: SCHEMA_VERSION, build, answers, files: Object.fromEntries(bases) };
}

/** Adds to `kept` the files that checkride would have created in this run, but that the user already had. */
export function withUserFiles(draft: Draft, manifest: Manifest, previous: Manifest | undefined): Manifest {
  const lists = (one: Manifest | undefined, file: string): boolean =>
    file in { ...one?.files, ...one?.template?.files };
  const isTheirs = (file: string): boolean => lists(manifest, file) && !lists(previous, file) && !isSharedFile(file);
  const found = draft.toCreation().files.filter((file) => file.action === 'keep' && isTheirs(file.path));
  const kept = [...(previous?.kept ?? []), ...found.map((file) => file.path)];
  return kept.length === 0 ? manifest : { ...manifest, kept };
}

/** The schema puts the keys in one order, however the manifest was built. */
export function addManifest(draft: Draft, manifest: Manifest): void {
  draft.write(MANIFEST_FILE, serialize(MANIFEST_FILE, { $comment: SKIP_SPELLING, ...ManifestFile.parse(manifest) }));
}
