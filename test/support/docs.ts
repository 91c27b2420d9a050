import fs from 'node:fs';
import path from 'node:path';

import { globbySync } from 'globby';
import { expect } from 'vitest';

import { parseMarkdown } from '../../src/lib/formats/markdown.ts';
import { cleanEnv, type Project, REPO_ROOT, tempDir } from './project.ts';

export const PAGES = globbySync(['README.md', 'docs/**/*.md'], { cwd: REPO_ROOT }).toSorted();

export const tokensOf = (page: string) => parseMarkdown(fs.readFileSync(path.join(REPO_ROOT, page), 'utf8')).tokens;

export const blocksOf = (page: string) => tokensOf(page).filter(({ type }) => /^(fence|code_block)$/.test(type));

/**
 * The one code block of a page of the manual that holds this text. Pass both as literals: test/manual/coverage.test.ts
 * reads the calls to learn which blocks have a test.
 */
export function blockIn(page: string, text: string) {
  const found = blocksOf(page).filter(({ content }) => content.includes(text));
  if (found.length !== 1) throw new Error(`${found.length} blocks of ${page} hold "${text}", and one must`);
  return found[0].content;
}

/** A directory for `PATH` with both commands, as an install of the package at `packageDir` gives them. */
export function commandsOf(packageDir = REPO_ROOT) {
  const directory = tempDir('bin');
  fs.symlinkSync(process.execPath, path.join(directory, 'node'));
  fs.symlinkSync(path.join(packageDir, 'dist/bin.js'), path.join(directory, 'checkride'));
  fs.symlinkSync(path.join(packageDir, 'dist/prosecheck.js'), path.join(directory, 'prosecheck'));
  return directory;
}

/** Runs a block in a shell that has `commands` on its `PATH`. Every line must succeed. */
export async function runBlock(place: Project, script: string, commands = commandsOf()) {
  const PATH = [commands, cleanEnv(place.env).PATH].join(path.delimiter);
  const result = await place.run(['/bin/sh', '-ec', script], { env: { PATH } });
  expect(result.exitCode, `${script}\n${result.stdout}${result.stderr}`).toBe(0);
  return result;
}
