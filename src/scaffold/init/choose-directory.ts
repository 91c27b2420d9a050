import path from 'node:path';

import { entryAt } from '../../lib/fs/files.ts';
import { ancestorsOf } from '../../lib/fs/paths.ts';
import { messageOf, UserError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { CONFIG_FILE } from '../../model/names.ts';
import { ask, canAsk } from '../ask.ts';
import type { InitOptions } from '../options.ts';
import { isNewProject, namesInDirectory } from './directory.ts';

const PROJECT_FILES = [CONFIG_FILE, 'package.json', 'go.mod', 'go.work', 'Cargo.toml', 'pyproject.toml'];

const holds = (directory: string, name: string): boolean => entryAt(path.join(directory, name)) !== undefined;

/** Whether a directory holds files but is no project, as a folder of clones or a home directory does. */
function isLooseFolder(directory: string): boolean {
  const isProject =
    PROJECT_FILES.some((name) => holds(directory, name)) || ancestorsOf(directory).some((each) => holds(each, '.git'));
  return !isProject && !isNewProject(directory);
}

/** Returns the directory that `init` works in. It asks for one when the current one would be a guess. */
export async function chooseDirectory({ dir, yes }: InitOptions, io: Io): Promise<string> {
  const { cwd } = io;
  if (dir !== undefined || !isLooseFolder(cwd)) return path.resolve(cwd, dir ?? '.');
  if (yes || !canAsk(io)) {
    const clone = namesInDirectory(cwd).find((name) => holds(path.join(cwd, name), '.git'));
    if (clone === undefined) return cwd;
    throw new UserError(
      `${cwd} is no project, but holds others, such as ${clone}. Name a directory, as in "checkride init my-app", or "." for this one.`,
    );
  }
  const validate = (answer: string): string | true => {
    try {
      namesInDirectory(path.resolve(cwd, answer.trim()));
      return true;
    } catch (error) {
      return messageOf(error);
    }
  };
  return path.resolve(cwd, (await ask({ type: 'text', message: 'Directory', initial: 'my-app', validate }, io)).trim());
}
