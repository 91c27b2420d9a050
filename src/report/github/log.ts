import { type Io, isGitHubActions } from '../../model/io.ts';
import { withoutCommands } from './annotations.ts';

/** Under GitHub Actions, nothing written through this can be taken for a workflow command. */
export function forTheLog(io: Io): Io {
  if (!isGitHubActions(io.env)) return io;
  return { ...io, stderr: { write: (text) => io.stderr.write(withoutCommands(text)) } };
}
