import path from 'node:path';

import { explainError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { LOCAL_SETTINGS_FILE, RULES_FILE, SHARED_SETTINGS_FILE } from '../paths.ts';
import { openProject } from '../project.ts';
import { readRules } from '../rules/load.ts';
import { hasReminder, type Rule } from '../rules/rule.ts';
import { scheduleFile, scheduleStampOf } from './schedule.ts';

export interface CompiledReminders {
  readonly rules: readonly Rule[];
  /**
   * Why the rules could not be read. It is not stored, so the user sees it once, and again only after a file changes.
   */
  readonly problem?: string;
}

/** Reads the rules afresh, and stores the reminders among them. */
export async function compileSchedule(root: string, stateDir: string, { env, signal }: Io): Promise<CompiledReminders> {
  const stamps: Record<string, string> = {};
  const stamp = (files: Iterable<string>): void => {
    for (const file of files) stamps[file] = scheduleStampOf(root, file);
  };
  let compiled: CompiledReminders;
  try {
    stamp([SHARED_SETTINGS_FILE, LOCAL_SETTINGS_FILE, RULES_FILE]);
    const { sources } = await openProject({ cwd: root, env, signal });
    // The ADRs' directories are stamped too, because that is how a new ADR is noticed.
    const adrs = [...sources.keys()].filter((file) => path.basename(file) !== RULES_FILE);
    stamp([...sources.keys(), ...new Set(adrs.map((file) => path.dirname(file)))]);
    compiled = { rules: readRules(root, sources).filter(hasReminder) };
  } catch (error) {
    compiled = { rules: [], problem: explainError(error) };
  }
  scheduleFile(stateDir).write({ root, stamps, rules: compiled.rules });
  return compiled;
}
