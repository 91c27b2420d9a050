import path from 'node:path';

import { digestOfData } from '../../lib/digest.ts';
import { StateFile } from '../../lib/fs/state-file.ts';
import { VERSION } from '../../model/build.ts';
import { errorCode } from '../../model/errors.ts';
import { INSTRUCTIONS } from '../judge/prompt.ts';
import { stateDir } from '../paths.ts';
import type { Project } from '../project.ts';

/** Everything that a pass depends on. */
export interface PassInputs {
  readonly ruleId: string;
  readonly fingerprint: string;
  readonly model: string;
  readonly base: string;
}

function keyOf({ git }: Project, { fingerprint, model, base }: PassInputs): string {
  // These decide which model an alias such as "sonnet" stands for.
  const aliases = Object.entries(git.env).filter(([name]) => /^ANTHROPIC_DEFAULT_\w+_MODEL$/.test(name));
  return digestOfData(VERSION, INSTRUCTIONS, fingerprint, model, base, aliases.map(String).toSorted());
}

/** Each rule has a file that holds its latest pass, so the store stays small and concurrent runs need no lock. */
function passFileOf(project: Project, inputs: PassInputs): StateFile<{ readonly headline: string | undefined }> {
  return new StateFile({
    path: path.join(stateDir(project.root, project.git.env), 'passes', `${digestOfData(inputs.ruleId)}.json`),
    version: keyOf(project, inputs),
    isIntact: ({ headline }) => typeof headline === 'string',
  });
}

/** Returns the headline of an earlier pass that had the same inputs. */
export function storedPass(project: Project, inputs: PassInputs): string | undefined {
  try {
    return passFileOf(project, inputs).read()?.headline;
  } catch {
    // `stateDir` may have to create the directory, which can fail.
    return undefined;
  }
}

/** Stores a pass, or forgets the rule's pass when there is no headline. A failed write only costs a later call. */
export function storePass(project: Project, inputs: PassInputs, headline: string | undefined): void {
  try {
    passFileOf(project, inputs).write({ headline });
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
  }
}
