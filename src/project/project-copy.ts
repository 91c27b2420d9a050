import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

import { entryAt, isDirectory } from '../lib/fs/files.ts';
import { git, type GitContext, nulSeparated, runGit, tryGit } from '../lib/git/git.ts';
import { OUT_DIR } from '../model/names.ts';
import { listFiles } from './list-files.ts';
import { checkoutOf } from './root.ts';

/** A checkout in a temporary directory, where a tool can read other bytes or write without harm. */
export interface ProjectCopy {
  readonly root: string;
  readonly files: readonly string[];
  dispose(): void;
}

async function fill(source: GitContext, from: 'index' | 'work tree', top: string): Promise<void> {
  if (from === 'index') {
    const env = { ...source.env, GIT_LFS_SKIP_SMUDGE: '1' };
    await git({ ...source, env }, 'checkout-index', '--all', `--prefix=${top}/`);
    return;
  }
  for (const file of await listFiles(source))
    fs.cpSync(path.join(source.cwd, file), path.join(top, file), {
      verbatimSymlinks: true,
      mode: fs.constants.COPYFILE_FICLONE,
    });
}

/** Links what git does not hold, such as installed packages and generated types. Returns the links' names. */
function link(names: readonly string[], from: string, top: string): string[] {
  const wanted = names.map((name) => name.replace(/\/$/, '')).filter((name) => path.basename(name) !== OUT_DIR);
  // Git lists a directory before its content, which a link to the directory already brings.
  return wanted.filter((name) => {
    const place = path.join(top, name);
    if (entryAt(place) || !isDirectory(path.dirname(place))) return false;
    fs.symlinkSync(path.join(from, name), place);
    return true;
  });
}

/** Copies the whole checkout that holds `root`. It gets a repository of its own, so that tools ignore the same files. */
export async function copyProject(
  root: string,
  from: 'index' | 'work tree',
  context: Omit<GitContext, 'cwd'>,
): Promise<ProjectCopy> {
  const source = { ...context, cwd: checkoutOf(root) };
  const directory = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'checkride-copy-')));
  const dispose = (): void => fs.rmSync(directory, { recursive: true, force: true });
  const copy = { env: context.env, signal: context.signal, cwd: path.join(directory, path.basename(source.cwd)) };
  try {
    const copyRoot = path.join(copy.cwd, path.relative(source.cwd, root));
    fs.mkdirSync(copyRoot, { recursive: true });
    await fill(source, from, copy.cwd);
    const [entries, ignored] = await Promise.all([
      tryGit(source, 'ls-files', '--stage', '-z'),
      tryGit(source, 'ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z'),
    ]);
    const links = link(
      ignored === undefined
        ? ['node_modules', '.venv'].filter((name) => entryAt(path.join(root, name)))
        : nulSeparated(ignored),
      source.cwd,
      copy.cwd,
    );
    if (entries !== undefined) {
      await git(
        copy,
        'init',
        '--quiet',
        '--template=',
        `--object-format=${/^\d+ \w{64} /.test(entries) ? 'sha256' : 'sha1'}`,
      );
      await runGit(copy, ['update-index', '-z', '--index-info'], entries);
      const rules = links.map((name) => `/${name.replaceAll(/[\\*?[ ]/g, String.raw`\$&`)}\n`);
      fs.mkdirSync(path.join(copy.cwd, '.git/info'), { recursive: true });
      fs.writeFileSync(path.join(copy.cwd, '.git/info/exclude'), rules.join(''));
    }
    return { root: copyRoot, files: await listFiles({ ...copy, cwd: copyRoot }), dispose };
  } catch (error) {
    dispose();
    throw error;
  }
}
