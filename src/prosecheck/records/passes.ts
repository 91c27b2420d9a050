import path from 'node:path';

import { digestOfData } from '../../lib/digest.ts';
import { StateFile } from '../../lib/fs/state-file.ts';
import { VERSION } from '../../model/build.ts';
import { errorCode } from '../../model/errors.ts';
import { INSTRUCTIONS } from '../judge/prompt.ts';
import { stateDir } from '../paths.ts';
import type { Project } from '../project.ts';
import { type Grounds, GroundsSchema } from '../scope/grounds.ts';

export interface Pass {
  readonly headline: string;
  readonly grounds: Grounds | undefined;
}

/** Everything that a pass depends on, besides its grounds. */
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
function passFileOf(project: Project, inputs: PassInputs): StateFile<Partial<Pass>> {
  return new StateFile({
    path: path.join(stateDir(project.root, project.git.env), 'passes', `${digestOfData(inputs.ruleId)}.json`),
    version: keyOf(project, inputs),
    isIntact: ({ headline, grounds }) => typeof headline === 'string' && GroundsSchema.safeParse(grounds).success,
  });
}

/** Returns an earlier pass that had the same inputs. */
export function storedPass(project: Project, inputs: PassInputs): Pass | undefined {
  try {
    const { headline, grounds } = passFileOf(project, inputs).read() ?? {};
    return headline === undefined ? undefined : { headline, grounds };
  } catch {
    // `stateDir` may have to create the directory, which can fail.
    return undefined;
  }
}

/** Stores a pass, or forgets the rule's pass when there is none. A failed write only costs a later call. */
export function storePass(project: Project, inputs: PassInputs, pass: Pass | undefined): void {
  try {
    passFileOf(project, inputs).write(pass ?? {});
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
  }
}
