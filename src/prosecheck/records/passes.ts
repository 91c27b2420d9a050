import path from 'node:path';

import { digestOfData } from '../../lib/digest.ts';
import { readText, writeAtomic } from '../../lib/fs/files.ts';
import { stringAt } from '../../lib/unknown.ts';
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

/** One file a rule, which holds its latest pass: the store stays small, and runs at the same time need no lock. */
function fileOf({ root, git }: Project, { ruleId }: Grounds): string {
  return path.join(stateDir(root, git.env), 'passes', `${digestOfData(ruleId)}.json`);
}

function keyOf({ git }: Project, { fingerprint, model, base }: Grounds): string {
  // These decide which model an alias such as "sonnet" stands for.
  const aliases = Object.entries(git.env).filter(([name]) => /^ANTHROPIC_DEFAULT_\w+_MODEL$/.test(name));
  return digestOfData(VERSION, INSTRUCTIONS, fingerprint, model, base, aliases.map(String).toSorted());
}

/** The headline of an earlier pass on the same grounds. */
export function storedPass(project: Project, grounds: Grounds): string | undefined {
  try {
    const stored: unknown = JSON.parse(readText(fileOf(project, grounds)) ?? '{}');
    return stringAt(stored, 'key') === keyOf(project, grounds) ? stringAt(stored, 'headline') : undefined;
  } catch {
    return undefined;
  }
}

/** Without a headline, the rule's pass is forgotten. A store that cannot be written only costs a later call. */
export function storePass(project: Project, grounds: Grounds, headline: string | undefined): void {
  try {
    writeAtomic(fileOf(project, grounds), JSON.stringify({ key: keyOf(project, grounds), headline }));
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
  }
}
