import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import { entryAt, readBytes, realPath } from '../lib/fs/files.ts';
import { isInside } from '../lib/fs/paths.ts';
import { runGit } from '../lib/git/git.ts';
import { UserError } from '../model/errors.ts';
import type { PlannedCheck } from '../model/plan.ts';
import type { FileChange } from '../model/creation.ts';
import { type IndexState, readIndexState } from '../project/index-state.ts';
import { copyProject } from '../project/project-copy.ts';
import { writeCreation } from '../project/writer.ts';
import { resolveField } from '../tools/adapter.ts';
import { adapterOf } from '../tools/registry.ts';
import { invocationOf } from './context.ts';
import type { Session } from './session.ts';
import { sessionIn } from './staged.ts';

/** More than this might not fit on a command line. */
const MAX_NAMED_FILES = 500;

export interface FixScopeOptions {
  /** Files and directories, from `cwd`. */
  readonly files?: readonly string[];
  /** Only the files that differ from the base. */
  readonly changed?: boolean;
  readonly base?: string;
  /** Only the staged files. A fix is staged too, in a file that was wholly staged. */
  readonly staged?: boolean;
}

/** The only files that a fix may touch, from the project root. */
export interface FixScope {
  readonly files: readonly string[];
  readonly index: IndexState | undefined;
}

function namedAmong(all: readonly string[], word: string, { paths: { root }, io }: Session): string[] {
  const absolute = realPath(path.resolve(io.cwd, word));
  if (!entryAt(absolute) || !isInside(root, absolute))
    throw new UserError(`${word} is not a file of the project in ${root}. Correct the path.`);
  const name = path.relative(root, absolute);
  return all.filter((file) => name === '' || file === name || file.startsWith(`${name}/`));
}

/** Returns `undefined` when nothing limits the fix. Several limits leave the files that are within all. */
export async function fixScopeOf(
  { files: words = [], staged }: FixScopeOptions,
  session: Session,
): Promise<FixScope | undefined> {
  const { paths, io, changed } = session;
  const all = session.files();
  const index = staged ? await readIndexState(paths.root, io) : undefined;
  const named = words.length > 0 ? words.flatMap((word) => namedAmong(all, word, session)) : undefined;
  const limits = [named, changed, index?.staged].flatMap((limit) => (limit ? [new Set(limit)] : []));
  // A fix of a link would land in another file.
  const isWithin = (file: string): boolean =>
    limits.every((limit) => limit.has(file)) && entryAt(path.join(paths.root, file))?.isFile() === true;
  return limits.length === 0 ? undefined : { files: all.filter(isWithin), index };
}

/** The arguments with which a fix command touches only `files`. It is `undefined` for one that cannot be told so. */
export function fixArgsWithin(
  files: readonly string[],
  check: PlannedCheck,
  session: Session,
): readonly string[] | 'none' | undefined {
  const adapter = adapterOf(check);
  const invocation = invocationOf(check, session);
  const inScope = new Set(invocation.files);
  const own = files.map((file) => path.posix.relative(check.cwd, file)).filter((file) => !adapter || inScope.has(file));
  if (own.length === 0) return 'none';
  const isAdapters = adapter?.fixArgs && isDeepStrictEqual(resolveField(adapter.fixArgs, invocation), check.fixArgs);
  if (!adapter?.fixArgs || !isAdapters || own.length > MAX_NAMED_FILES) return undefined;
  const args = adapter.fixOnly ? adapter.fixOnly(own, invocation) : adapter.perFile?.args(own, invocation);
  return typeof args === 'object' ? resolveField(adapter.fixArgs, { ...invocation, args }) : args;
}

/** Lets a fix change a whole copy of the project, and takes back only what it did to `files`. */
export async function throughCopy<T>(
  files: readonly string[],
  session: Session,
  fix: (inCopy: Session) => Promise<T>,
): Promise<T> {
  const { paths, io } = session;
  const copy = await copyProject(paths.root, 'work tree', { env: io.env, signal: io.signal });
  try {
    const read = (): (Buffer | undefined)[] => files.map((file) => readBytes(path.join(copy.root, file), Infinity));
    const originals = read();
    const result = await fix(sessionIn(copy, session));
    const changes = read().flatMap((contents, index): FileChange[] => {
      const [file = '', before] = [files[index], originals[index]];
      return contents && before && !before.equals(contents) ? [{ path: file, action: 'update', contents, before }] : [];
    });
    writeCreation({ root: paths.root, files: changes });
    return result;
  } finally {
    copy.dispose();
  }
}

/** Stages those of the `fixed` files that were wholly staged, and returns the others. */
export async function stageFixes(
  fixed: readonly string[],
  { git, staged, unstaged }: IndexState,
  root: string,
): Promise<string[]> {
  const whole = new Set(staged);
  for (const file of unstaged) whole.delete(file);
  const names = fixed.filter((file) => whole.has(file)).map((file) => `${file}\0`);
  const { exitCode = 0, stderr = '' } =
    names.length > 0 ? await runGit({ ...git, cwd: root }, ['update-index', '-z', '--stdin'], names.join('')) : {};
  if (exitCode !== 0) throw new UserError(`The fixes were made, but git could not stage them: ${stderr.trim()}`);
  return fixed.filter((file) => !whole.has(file));
}
