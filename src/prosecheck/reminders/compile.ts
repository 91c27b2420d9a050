import path from 'node:path';

import { explainError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { LOCAL_SETTINGS_FILE, RULES_FILE, SETTINGS_FILE } from '../home.ts';
import { openProject } from '../project.ts';
import { readRules } from '../rules/load.ts';
import { hasReminder, type Rule } from '../rules/rule.ts';
import { scheduleFile, scheduleStampOf } from './schedule.ts';

export interface Compiled {
  readonly rules: readonly Rule[];
  /** Why there are none. It is not met again until a file changes. */
  readonly problem?: string;
}

/** Reads the rules afresh, and stores the reminders among them. */
export async function compileSchedule(root: string, stateDir: string, { env, signal }: Io): Promise<Compiled> {
  const stamps: Record<string, string> = {};
  const stamp = (files: Iterable<string>): void => {
    for (const file of files) stamps[file] = scheduleStampOf(root, file);
  };
  let compiled: Compiled;
  try {
    stamp([SETTINGS_FILE, LOCAL_SETTINGS_FILE, RULES_FILE]);
    const { sources } = await openProject({ cwd: root, env, signal });
    // A new ADR changes its directory.
    const adrs = [...sources.keys()].filter((file) => path.basename(file) !== RULES_FILE);
    stamp([...sources.keys(), ...new Set(adrs.map((file) => path.dirname(file)))]);
    compiled = { rules: readRules(root, sources).filter(hasReminder) };
  } catch (error) {
    compiled = { rules: [], problem: explainError(error) };
  }
  scheduleFile(stateDir).write({ root, stamps, rules: compiled.rules });
  return compiled;
}
