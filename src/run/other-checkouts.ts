// A worktree or a clone inside the project, unless it is a submodule, is another checkout. It is no part of the
// project, but a tool that walks directories would find it.
import path from 'node:path';

import { isDirectory } from '../lib/fs/files.ts';
import { isInside } from '../lib/fs/paths.ts';
import { nulSeparated, tryGit } from '../lib/git/git.ts';
import { AGENT_WORKTREES, OUT_DIR } from '../model/names.ts';
import type { Adapter, RunContext } from '../tools/adapter.ts';
import type { Verdict } from '../tools/verdict.ts';
import type { Session } from './session.ts';

/** With every file excluded and no directory, git lists only the repositories that it meets, whether ignored or not. */
const ONLY_REPOSITORIES = ['*', '!*/', 'node_modules/', '.venv/', `/${OUT_DIR}/`].map((glob) => `--exclude=${glob}`);

const found = new WeakMap<Session, Promise<string[]>>();

async function findCheckouts({ paths: { root }, io: { env, signal }, files }: Session): Promise<string[]> {
  const listed = await tryGit({ cwd: root, env, signal }, 'ls-files', '--others', '-z', ...ONLY_REPOSITORIES);
  // Git does not know a worktree that was made under another path, as in a container.
  const agents = isDirectory(path.join(root, AGENT_WORKTREES)) ? [`${AGENT_WORKTREES}/`] : [];
  const candidates = [...nulSeparated(listed ?? ''), ...agents].filter((name) => name.endsWith('/'));
  const own = candidates.length > 0 ? files() : [];
  return candidates
    .filter((directory) => !own.some((file) => file.startsWith(directory)))
    .map((directory) => path.join(root, directory.slice(0, -1)));
}

/** The other checkouts below `cwd`, from there. One that `args` name is wanted. Git is asked at most once in a run. */
export async function otherCheckouts(session: Session, cwd: string, args: readonly string[]): Promise<string[]> {
  const all = found.get(session) ?? findCheckouts(session);
  found.set(session, all);
  const isNamed = (directory: string): boolean => args.some((arg) => isInside(directory, path.resolve(cwd, arg)));
  return (await all)
    .filter((directory) => directory.startsWith(`${cwd}/`) && !isNamed(directory))
    .map((directory) => path.relative(cwd, directory));
}

/** Gives the context an `exec` that keeps the tool out of other checkouts, if its adapter knows how. */
export async function avoidingOtherCheckouts(adapter: Adapter, context: RunContext): Promise<RunContext> {
  const others = adapter.exclude ? await context.otherCheckouts() : [];
  if (others.length === 0) return context;
  return {
    ...context,
    exec: (args, options) => context.exec(adapter.exclude?.(others, args, context) ?? args, options),
  };
}

/** For a tool that cannot be kept out of other checkouts: leaves out what it found there, as a baseline would. */
export async function withoutOtherCheckouts(verdict: Verdict, adapter: Adapter, context: RunContext): Promise<Verdict> {
  if (!adapter.baseline || verdict.reason !== undefined || verdict.findings.length === 0) return verdict;
  const directories = (await context.otherCheckouts()).map((directory) => path.join(context.cwd, directory));
  const findings = verdict.findings.filter(
    ({ file }) => file === null || !directories.some((directory) => isInside(directory, path.join(context.root, file))),
  );
  return { ...verdict, findings, passed: !findings.some(({ gates }) => gates) };
}
