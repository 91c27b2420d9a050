import path from 'node:path';

import { digestOfData } from '../../lib/digest.ts';
import { StateFile } from '../../lib/fs/state-file.ts';
import { VERSION } from '../../model/build.ts';
import { errorCode } from '../../model/errors.ts';
import { stateDir } from '../home.ts';
import { INSTRUCTIONS } from '../judge/prompt.ts';
import type { Project } from '../project.ts';

/** Everything that a pass depends on. */
export interface Grounds {
  readonly ruleId: string;
  readonly fingerprint: string;
  readonly model: string;
  readonly base: string;
}

function keyOf({ git }: Project, { fingerprint, model, base }: Grounds): string {
  // These decide which model an alias such as "sonnet" stands for.
  const aliases = Object.entries(git.env).filter(([name]) => /^ANTHROPIC_DEFAULT_\w+_MODEL$/.test(name));
  return digestOfData(VERSION, INSTRUCTIONS, fingerprint, model, base, aliases.map(String).toSorted());
}

/** Each rule has a file that holds its latest pass, so the store stays small and concurrent runs need no lock. */
function passFileOf(project: Project, grounds: Grounds): StateFile<{ readonly headline: string | undefined }> {
  return new StateFile({
    path: path.join(stateDir(project.root, project.git.env), 'passes', `${digestOfData(grounds.ruleId)}.json`),
    version: keyOf(project, grounds),
    isIntact: ({ headline }) => typeof headline === 'string',
  });
}

/** Returns the headline of an earlier pass that had the same inputs. */
export function storedPass(project: Project, grounds: Grounds): string | undefined {
  try {
    return passFileOf(project, grounds).read()?.headline;
  } catch {
    // `stateDir` may have to create the directory, which can fail.
    return undefined;
  }
}

/** Without a headline, the rule's pass is forgotten. A store that cannot be written only costs a later call. */
export function storePass(project: Project, grounds: Grounds, headline: string | undefined): void {
  try {
    passFileOf(project, grounds).write({ headline });
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
  }
}
