import fs from 'node:fs';
import path from 'node:path';

import { globbySync } from 'globby';
import * as z from 'zod';

import { validate } from '../../config/validate.ts';
import { parseJsonc } from '../../lib/formats/json.ts';
import { readText } from '../../lib/fs/files.ts';
import { compareText } from '../../lib/text.ts';
import { UserError } from '../../model/errors.ts';
import { NEW_PROJECT_LANGUAGES } from '../options.ts';

export const SETTINGS_FILE = 'checkride-template.json';
export const FILES_DIR = 'files';
const MAX_FILES = 5000;
const MAX_MEGABYTES = 32;

const globs = z.array(z.string().min(1)).default([]);

const TemplateQuestion = z.strictObject({
  message: z.string().optional(),
  type: z.enum(['string', 'boolean']).default('string'),
  choices: z.array(z.string()).min(1).optional(),
  default: z.union([z.string(), z.boolean()]).optional(),
});

const TemplateSettings = z.strictObject({
  description: z.string().optional(),
  lang: z.enum(NEW_PROJECT_LANGUAGES).optional(),
  shape: z.string().optional(),
  questions: z.record(z.string(), TemplateQuestion).default({}),
  when: z.record(z.string().min(1), z.string()).default({}),
  starter: globs,
  replace: globs,
});

export type TemplateQuestion = z.infer<typeof TemplateQuestion>;

export interface TemplateFile {
  /** The path relative to `files/`, before it is rendered. */
  readonly name: string;
  readonly bytes: Buffer;
  readonly executable: boolean;
}

export interface TemplateData {
  readonly settings: z.infer<typeof TemplateSettings>;
  readonly files: readonly TemplateFile[];
}

/** Reads a template into memory. It follows no link, so nothing outside the directory is read. `label` names it in errors. */
export function readTemplate(directory: string, label: string): TemplateData {
  const statOf = (name: string): fs.Stats | undefined => {
    const stats = fs.lstatSync(path.join(directory, name), { throwIfNoEntry: false });
    if (!stats || stats.isFile() || stats.isDirectory()) return stats;
    throw new UserError(
      `${label}: ${name} is a link or a special file. A template holds plain files only: replace it with one.`,
    );
  };
  if (!statOf(SETTINGS_FILE)?.isFile() || !statOf(FILES_DIR)?.isDirectory()) {
    throw new UserError(
      `${label} is not a template: it needs ${SETTINGS_FILE}, which may hold just {}, and a ${FILES_DIR}/ directory.`,
    );
  }
  const name = `${label}: ${SETTINGS_FILE}`;
  const settings = validate(
    TemplateSettings,
    parseJsonc(readText(path.join(directory, SETTINGS_FILE)) ?? '', name),
    name,
  );
  const cwd = path.join(directory, FILES_DIR);
  const ignore = ['**/.DS_Store', '**/node_modules'];
  const names = globbySync('**', { cwd, ignore, dot: true, onlyFiles: false, followSymbolicLinks: false });
  const found = names.toSorted(compareText).flatMap((file) => {
    const stats = statOf(`${FILES_DIR}/${file}`);
    return stats?.isFile() ? [{ file, stats }] : [];
  });
  if (found.length > MAX_FILES || found.reduce((sum, { stats }) => sum + stats.size, 0) > MAX_MEGABYTES * 1024 * 1024) {
    throw new UserError(`${label} is over the limit of ${MAX_FILES} files and ${MAX_MEGABYTES} MB. Make it smaller.`);
  }
  const files = found.map(({ file, stats }) => ({
    name: file,
    bytes: fs.readFileSync(path.join(cwd, file)),
    executable: (stats.mode & 0o100) !== 0,
  }));
  return { settings, files };
}
