import { type Io, isGitHubActions } from '../../model/io.ts';
import { withoutCommands } from './annotations.ts';

/** Wraps `io` so that GitHub Actions cannot take anything on its stderr for a workflow command. */
export function escapingWorkflowCommands(io: Io): Io {
  if (!isGitHubActions(io.env)) return io;
  return { ...io, stderr: { write: (text) => io.stderr.write(withoutCommands(text)) } };
}
