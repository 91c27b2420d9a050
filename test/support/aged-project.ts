import fs from 'node:fs';

import { expectExit } from './exit.ts';
import { type Files, type Project, project } from './project.ts';

export const MANIFEST = '.checkride/manifest.json';
export const OLD_TARBALL = '.checkride/checkride-0.0.1-000000000000.tgz';

export function replaceIn(repo: Project, file: string, from: string | RegExp, to: string) {
  const text = repo.read(file);
  if (text.replace(from, to) === text) throw new Error(`${file} has no ${from}`);
  return repo.write({ [file]: text.replace(from, to) });
}

/** Makes a project look as if an older build wrote it. Each edit is made to a base and, where it fits, to the file. */
export function age(repo: Project, edits: Record<string, (text: string) => string | undefined> = {}) {
  const manifest = repo.json(MANIFEST);
  const { tarball } = manifest.build;
  const stem = (file: string) => file.slice('.checkride/'.length, -'.tgz'.length);
  if (tarball) fs.renameSync(repo.path(tarball), repo.path(OLD_TARBALL));
  for (const file of Object.keys({ ...manifest.files, ...edits })) {
    const edit = (text = '') =>
      (edits[file] ?? String)(tarball ? text.replaceAll(stem(tarball), stem(OLD_TARBALL)) : text);
    manifest.files[file] = edit(manifest.files[file]);
    const text = edit(repo.has(file) ? repo.read(file) : '');
    if (text === undefined) repo.remove(file);
    else if (text !== '') repo.write({ [file]: text });
  }
  return repo.write({
    [MANIFEST]: { ...manifest, build: { version: '0.0.1', id: 'older', tarball: tarball && OLD_TARBALL } },
  });
}

export async function initialized(flags: string[] = [], files: Files = {}) {
  const repo = project(files);
  expectExit(await repo.cli(['init', ...flags]), 0);
  return repo;
}
