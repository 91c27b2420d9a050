import path from 'node:path';

import { syntaxOf } from '../lib/formats/syntax.ts';
import { statOf } from '../lib/fs/files.ts';
import { runGit } from '../lib/git/git.ts';
import { UserError } from '../model/errors.ts';
import type { Session } from './session.ts';

const IGNORED = 0;

/** An analyser that opens a named pipe waits for ever. Git lists none, but a tool that walks the tree finds it. */
export async function assertNoSourcePipe({ cache, paths, io }: Session): Promise<void> {
  const { names = [], ids = [] } = cache?.snapshot.tree ?? {};
  const isSource = (name: string): boolean =>
    !name.startsWith('../') && path.extname(name) !== '' && syntaxOf(name) !== undefined;
  for (const name of names.filter((each, index) => ids[index]?.startsWith('special') && isSource(each))) {
    if (!statOf(path.join(paths.root, name))?.isFIFO()) continue;
    const { exitCode } = await runGit({ cwd: paths.root, env: io.env, signal: io.signal }, [
      'check-ignore',
      '--quiet',
      '--',
      name,
    ]);
    if (exitCode !== IGNORED)
      throw new UserError(`${name} is a named pipe, which a tool would wait on for ever. Remove it.`);
  }
}
