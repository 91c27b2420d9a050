import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

import semver from 'semver';

import { isDirectory, realPath } from '../../lib/fs/files.ts';
import { relativePath } from '../../lib/fs/paths.ts';
import { git, type GitContext, resolveCommit, runGit, tryGit } from '../../lib/git/git.ts';
import { splitLines } from '../../lib/text.ts';
import { UserError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { readTemplate, type TemplateData } from './read.ts';
import type { TemplateRecord } from './record.ts';

export interface TemplateRequest {
  /** A git URL, or an absolute path. */
  readonly location: string;
  readonly ref?: string | undefined;
  /** Whether a version tag is replaced by the newest release tag with the same prefix. */
  readonly follows?: boolean;
  /** The commit that the project has. An older one is refused. */
  readonly notBefore?: string | undefined;
}

export interface Template extends TemplateData, Pick<TemplateRecord, 'source' | 'ref' | 'commit'> {
  /** The template's name in messages. */
  readonly label: string;
}

const isUrl = (source: string): boolean => /^([a-z][a-z+]*:\/\/|[\w.-]+@[\w.-]+:)/i.test(source);

/** A token in the URL must reach neither the manifest nor a message. */
const withoutSecrets = (text: string): string => text.replaceAll(/(https?:\/\/)[^/\s]*@/gi, '$1');

export function locationOf(source: string, from: string): string {
  return isUrl(source) ? source : path.resolve(from, source);
}

/** Parses `<directory or git URL>[#ref]`. With nothing before the `#`, it means the project's current template. */
export function parseSpec(spec: string, cwd: string, current?: string): TemplateRequest {
  const hash = isDirectory(path.resolve(cwd, spec)) ? -1 : spec.lastIndexOf('#');
  const source = hash < 0 ? spec : spec.slice(0, hash);
  const location = source === '' ? current : locationOf(source, cwd);
  if (location === undefined) throw new UserError('--template takes a directory or a git URL, then an optional #ref.');
  return { location, ref: hash < 0 ? undefined : spec.slice(hash + 1) || undefined };
}

function versionIn(tag: string): { prefix: string; version: string } | undefined {
  const [, prefix = '', number = '', suffix = ''] = /^(\D*)(\d+(?:\.\d+){0,2})(-[\w.-]+)?$/.exec(tag) ?? [];
  const version = semver.valid(`${semver.coerce(number)?.version}${suffix}`);
  return version === null ? undefined : { prefix, version };
}

async function newestOfSeries(context: GitContext, ref: string): Promise<string> {
  const tags = splitLines(await git(context, 'tag', '--list'));
  const current = tags.includes(ref) ? versionIn(ref) : undefined;
  const later = tags.flatMap((tag) => {
    const { prefix, version = '' } = versionIn(tag) ?? {};
    const isLater =
      current && prefix === current.prefix && !semver.prerelease(version) && semver.gt(version, current.version);
    return isLater ? [{ tag, version }] : [];
  });
  return later.toSorted((a, b) => semver.rcompare(a.version, b.version))[0]?.tag ?? ref;
}

async function checkOut(
  context: GitContext,
  wanted: TemplateRequest,
  label: string,
): Promise<Pick<Template, 'ref' | 'commit'>> {
  const { exitCode, failure, stderr } = await runGit(context, [
    'clone',
    '--quiet',
    '--no-checkout',
    '--',
    wanted.location,
    '.',
  ]);
  if (exitCode !== 0) {
    throw new UserError(
      `Cannot fetch the template ${label}: ${withoutSecrets(failure?.message ?? stderr.trim())}\nCheck that "git clone" can.`,
    );
  }
  const ref = wanted.follows && wanted.ref ? await newestOfSeries(context, wanted.ref) : wanted.ref;
  const commit = (await resolveCommit(context, ref ?? 'HEAD')) ?? (await resolveCommit(context, `origin/${ref}`));
  if (commit === undefined)
    throw new UserError(`The template ${label} has no branch, tag or commit "${ref ?? 'HEAD'}".`);
  const { notBefore = commit } = wanted;
  const isOlder =
    notBefore !== commit &&
    (await tryGit(context, 'merge-base', '--is-ancestor', '--end-of-options', commit, notBefore)) !== undefined;
  if (isOlder) {
    throw new UserError(
      `${label} at ${ref ?? 'HEAD'} is older than the template that this project has. upgrade never goes back.`,
    );
  }
  await git(context, '-c', 'core.autocrlf=false', 'checkout', '--quiet', '--detach', commit);
  return { ref, commit };
}

/** Fetches a template and reads it. A directory with no ref is read as it is. `root` is the project's. */
export async function loadTemplate(wanted: TemplateRequest, root: string, { env, signal }: Io): Promise<Template> {
  const { location, ref } = wanted;
  const label = withoutSecrets(location);
  const source = isUrl(location) ? label : relativePath(root, realPath(location));
  if (!isUrl(location) && !isDirectory(location)) {
    throw new UserError(`The template ${label} is not a directory. Give its directory or git URL with --template.`);
  }
  const isBare = isDirectory(path.join(location, 'objects')) && isDirectory(path.join(location, 'refs'));
  if (!isUrl(location) && ref === undefined && !isBare) return { ...readTemplate(location, label), source, label };
  const cwd = fs.mkdtempSync(path.join(tmpdir(), 'checkride-template-'));
  try {
    const at = await checkOut({ cwd, env, signal }, wanted, label);
    return { ...readTemplate(cwd, label), ...at, source, label };
  } finally {
    fs.rmSync(cwd, { recursive: true, force: true });
  }
}
