import { explainError, UserError } from '../model/errors.ts';
import { Draft } from '../project/draft.ts';
import { writeCreation } from '../project/writer.ts';

/** Removes the file that marks a command as unfinished, once all its other files are written. */
export function removeMarker(root: string, marker: string): void {
  const draft = new Draft(root);
  draft.remove(marker);
  try {
    writeCreation(draft.toCreation());
  } catch (error) {
    const cause = explainError(error instanceof Error ? (error.cause ?? error) : error);
    throw new UserError(`The files are written, but ${marker} is left, until the command is run again. ${cause}`);
  }
}
