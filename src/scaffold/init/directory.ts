import fs from 'node:fs';
import path from 'node:path';

import { isDirectory, isFile, statOf } from '../../lib/fs/files.ts';
import { ancestorsOf } from '../../lib/fs/paths.ts';
import { valueAt } from '../../lib/unknown.ts';
import { UserError } from '../../model/errors.ts';
import { JS_LOCKFILES } from '../../model/lockfiles.ts';
import { RUNTIME_DIR, STAGING_DIR } from '../../model/names.ts';
import { readPackageJson } from '../../project/package-json.ts';

/** Holds the manifest while a new project is being written, so that a killed `init` can be finished. */
export const UNFINISHED_FILE: string = `${RUNTIME_DIR}/unfinished.json`;

export const README: RegExp = /^readme(\.\w+)?$/i;
export const LICENSE: RegExp = /^(licen[cs]e|copying)(-\w+)?(\.(md|txt|rst))?$/i;

/** What a code host, an editor, an agent, a run or the system leaves in a directory that has no project yet. */
const SETTINGS =
  /^(\.(check|git|gitignore|gitattributes|editorconfig|DS_Store|idea|vscode|claude|cursor|codex|gemini)|(AGENTS|CLAUDE|GEMINI)\.md)$/;

/** What installing checkride alone adds beside `package.json`. */
const INSTALL_FILES: ReadonlySet<string> = new Set(['package.json', 'node_modules', ...JS_LOCKFILES]);

/** The `test` script of `npm init`. */
export const NO_TESTS: string = 'echo "Error: no test specified" && exit 1';

function hasBarePackage(root: string): boolean {
  const manifest = readPackageJson(root);
  if (!manifest || ['workspaces', 'peerDependencies'].some((key) => valueAt(manifest.raw, key))) return false;
  const hasScripts = Object.values(manifest.scripts).some((script) => script !== NO_TESTS);
  return !hasScripts && Object.keys(manifest.dependencies).every((name) => name === 'checkride');
}

/** An empty directory, or what a writer has set aside or locked. */
function isEmptyOrStaging(file: string): boolean {
  if (path.basename(file).startsWith(STAGING_DIR)) return true;
  if (!fs.lstatSync(file).isDirectory()) return false;
  return fs.readdirSync(file).every((name) => isEmptyOrStaging(path.join(file, name)));
}

/** The names in a directory that may not exist yet. */
export function namesInDirectory(root: string): string[] {
  const nearest = ancestorsOf(root).find(statOf);
  if (nearest !== undefined && !isDirectory(nearest)) {
    throw new UserError(`${nearest} is a file, and init needs a directory. Name another one.`);
  }
  return nearest === root ? fs.readdirSync(root).toSorted() : [];
}

/** Whether `init` creates a project here, as opposed to adopting one. */
export function isNewProject(root: string): boolean {
  const others = namesInDirectory(root).filter(
    (name) => ![README, LICENSE, SETTINGS].some((known) => known.test(name)),
  );
  if (isFile(path.join(root, UNFINISHED_FILE))) return true;
  const isBare = hasBarePackage(root);
  return others.every((name) => (isBare && INSTALL_FILES.has(name)) || isEmptyOrStaging(path.join(root, name)));
}
