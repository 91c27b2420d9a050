import path from 'node:path';

import { git, nulSeparated } from '../../lib/git/git.ts';
import { UserError } from '../../model/errors.ts';
import { listFiles } from '../../project/list-files.ts';
import type { Project } from '../project.ts';

/** Claude Code passes each glob to its search tool as an argument, so many paths must become few globs. */
const MAX_NAMED_PATHS = 1000;
const MAX_GLOBS = 5000;

const asText = (file: string): string => file.replaceAll(/[\\*?[\]]/g, String.raw`\$&`);
const exactGlob = (file: string): string => asText(file).replace(/\/$/, '/**');

/** The globs that would match a path, the widest first. A directory ends in a slash. */
function globsOf(file: string): string[] {
  const [name, extension] = [path.posix.basename(file), path.posix.extname(file)];
  if (file.endsWith('/')) return [`**/${asText(name)}/**`];
  const directory = file.slice(0, -name.length);
  const byExtension = extension === '' ? [] : [`**/*${asText(extension)}`, `${asText(directory)}*${asText(extension)}`];
  return [...byExtension, `**/${asText(name)}`];
}

/** Gives each ignored path the widest glob that hides none of the project's files. */
function widened(ignored: readonly string[], files: readonly string[]): string[] {
  const namesOf = (file: string): string[] => [
    file,
    ...[...file.matchAll(/\//g)].flatMap(({ index }) => [file.slice(0, index), file.slice(0, index + 1)]),
  ];
  const taken = new Set([...new Set(files.flatMap(namesOf))].flatMap(globsOf));
  return [...new Set(ignored.map((file) => globsOf(file).find((glob) => !taken.has(glob)) ?? exactGlob(file)))];
}

/** Lists absolute globs of all that the judge may not read: git-ignored files and `.git`, where secrets live. */
export async function hiddenGlobs({ root, git: context }: Project): Promise<string[]> {
  const listed = await git(context, 'ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z');
  const ignored = nulSeparated(listed);
  const globs = ignored.length > MAX_NAMED_PATHS ? widened(ignored, await listFiles(context)) : ignored.map(exactGlob);
  if (globs.length > MAX_GLOBS) {
    throw new UserError(
      `Hiding the git-ignored files in ${root} from the judge takes more than the limit of 5,000 patterns. Delete them, or move them into an ignored directory.`,
    );
  }
  return ['.git/**', ...globs].map((glob) => `${asText(root)}/${glob}`);
}
