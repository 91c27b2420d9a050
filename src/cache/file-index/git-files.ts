import path from 'node:path';

import { readText } from '../../lib/fs/files.ts';
import { statAt } from '../../lib/fs/lenient.ts';
import { type GitContext, tryGit } from '../../lib/git/git.ts';
import { Kind } from './entry.ts';

const GIT_PATHS = ['HEAD', 'index', 'config', 'info/exclude', 'packed-refs', 'reftable/tables.list'];

/** Lists, by absolute path, the files that decide what git ignores or tracks and which commit is checked out. */
export async function gitFiles(context: GitContext): Promise<[file: string, kind: Kind][]> {
  const [located, excludesFile] = await Promise.all([
    tryGit(context, 'rev-parse', ...GIT_PATHS.flatMap((name) => ['--git-path', name])),
    tryGit(context, 'config', '--type=path', 'core.excludesFile'),
  ]);
  if (located === undefined) return [];
  const paths = located.split('\n').map((file) => path.resolve(context.cwd, file));
  const [head = '', index = '', config = '', exclude = '', packedRefs = '', refTables = ''] = paths;

  const home = context.env['HOME'] ?? '/';
  const userDir = path.join(context.env['XDG_CONFIG_HOME'] || path.join(home, '.config'), 'git');
  const branch = /^ref: (.*)/.exec(readText(head) ?? '')?.[1];
  const tip = branch === undefined ? head : path.join(path.dirname(packedRefs), branch);
  const isLooseRef = statAt(tip)?.isFile();
  const heads = isLooseRef ? [head, tip] : [head, tip, packedRefs, refTables];
  const rules = [exclude, path.resolve(context.cwd, excludesFile?.trim() || path.join(userDir, 'ignore'))];
  const settings = [index, config, path.join(home, '.gitconfig'), path.join(userDir, 'config')];
  const withKind = (kind: Kind, files: string[]): [string, Kind][] => files.map((file) => [file, kind]);
  return [...withKind(Kind.head, heads), ...withKind(Kind.rule, rules), ...withKind(Kind.git, settings)];
}
