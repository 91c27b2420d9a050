import fs from 'node:fs';
import path from 'node:path';

import { UserError } from '../core/errors.ts';
import { type Io, isGitHubActions } from '../core/io.ts';
import { realPath, statOf } from '../repo/files.ts';
import { withoutCommands } from '../report/github.ts';

/** Where `--sarif` goes. An earlier run's log is removed, so that it cannot stand in for one that dies. */
export function prepareSarif(name: string | undefined, { cwd }: Io): string | undefined {
  if (name === undefined) return undefined;
  const file = path.resolve(cwd, name);
  const existing = statOf(file);
  if (existing && !existing.isFile()) throw new UserError(`--sarif names ${file}, which is not a file. Name a file.`);
  const isLog =
    !existing?.size || /\.sarif(\.json)?$/i.test(file) || /sarif-/.test(fs.readFileSync(file, 'latin1').slice(0, 300));
  if (!isLog)
    throw new UserError(`--sarif names ${file}, which holds something else. Name a new file, or delete that one.`);
  const target = path.join(realPath(path.dirname(file)), path.basename(file));
  fs.rmSync(target, { force: true });
  return target;
}

/** Under GitHub Actions, nothing written through this can be taken for a workflow command. */
export function forTheLog(io: Io): Io {
  if (!isGitHubActions(io.env)) return io;
  return { ...io, stderr: { write: (text) => io.stderr.write(withoutCommands(text)) } };
}
