import { readJsonc } from '../../lib/formats/json.ts';
import { type Base, findBase } from '../../lib/git/changes.ts';
import { git, type GitContext, resolveCommit, tryGit } from '../../lib/git/git.ts';
import { splitLines } from '../../lib/text.ts';
import { stringAt } from '../../lib/unknown.ts';
import { messageOf, UserError } from '../../model/errors.ts';
import type { Env } from '../../model/io.ts';

/** CI services that name the branch being built, but not the commit before the push. */
const BRANCH_VARIABLES = ['CIRCLE_BRANCH', 'BUILDKITE_BRANCH', 'BITBUCKET_BRANCH', 'BRANCH_NAME', 'BUILD_SOURCEBRANCH'];

/** Detects a CI run for a push to `branch`. `before` is the commit before the push, if the service gives it. */
function pushTo(branch: string, env: Env): { readonly before: string | undefined } | undefined {
  const namesBranch = (variable: string): boolean => [branch, `refs/heads/${branch}`].includes(env[variable] ?? '');
  if (env['GITHUB_EVENT_NAME'] === 'push' && namesBranch('GITHUB_REF')) {
    const event = env['GITHUB_EVENT_PATH'];
    return { before: event ? stringAt(readJsonc(event), 'before') : undefined };
  }
  if (env['CI_PIPELINE_SOURCE'] === 'push' && namesBranch('CI_COMMIT_BRANCH'))
    return { before: env['CI_COMMIT_BEFORE_SHA'] };
  return BRANCH_VARIABLES.some(namesBranch) ? { before: undefined } : undefined;
}

/** Returns git's empty tree, against which every file is new. */
async function emptyBase(context: GitContext): Promise<Base> {
  return { ref: 'an empty project', sha: (await git(context, 'hash-object', '-t', 'tree', '/dev/null')).trim() };
}

async function baseOfPush(context: GitContext, branch: string, before: string | undefined): Promise<Base> {
  if (before === undefined) {
    throw new UserError(`Cannot find the commit before this push to ${branch}. Name it with --ref <commit>.`);
  }
  const isNewBranch = /^0+$/.test(before);
  return isNewBranch ? emptyBase(context) : { ...(await findBase(context, before)), ref: 'the last push' };
}

/** The remote's default branch, or else `main` or `master`. */
export async function defaultBranch(context: GitContext): Promise<string | undefined> {
  const usual = ['main', 'master'].flatMap((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`]);
  const format = '--format=%(if)%(symref)%(then)%(symref)%(else)%(refname)%(end)';
  const listed = await tryGit(context, 'for-each-ref', format, 'refs/remotes/origin/HEAD', ...usual);
  const refs = splitLines(listed ?? '');
  const found = refs.find((ref) => ref.startsWith('refs/remotes/')) ?? refs[0];
  return found?.replace(/^refs\/(heads|remotes\/origin)\//, '') || undefined;
}

/** The commit that changes are measured from. */
export async function baseFor(
  context: GitContext,
  baseBranch: string | undefined,
  ref: string | undefined,
): Promise<Base> {
  if (ref !== undefined) return findBase(context, ref);
  const branch = baseBranch ?? (await defaultBranch(context)) ?? 'main';
  const push = pushTo(branch.replace(/^origin\//, ''), context.env);
  if (push) return baseOfPush(context, branch, push.before);
  // The remote's copy comes first: on the branch itself, commits that are not pushed yet still count as changes.
  const remote = `origin/${branch}`;
  const [head, remoteTip] = await Promise.all([resolveCommit(context, 'HEAD'), resolveCommit(context, remote)]);
  if (!head && (await tryGit(context, 'rev-parse', '--git-dir'))) return emptyBase(context);
  try {
    return await findBase(context, remoteTip ? remote : branch);
  } catch (error) {
    if (!head || !(error instanceof UserError)) throw error;
    throw new UserError(`${messageOf(error)} To use another branch, run "prosecheck config set baseBranch <name>".`);
  }
}
