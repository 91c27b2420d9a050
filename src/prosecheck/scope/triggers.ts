import path from 'node:path';

import { realPath } from '../../lib/fs/files.ts';
import { type Base, type Change, changesSince } from '../../lib/git/changes.ts';
import { fileAtCommit } from '../../lib/git/git.ts';
import { UserError } from '../../model/errors.ts';
import { scopeFilter } from '../filters.ts';
import type { Project } from '../project.ts';
import { isJudged, type Rule, wordingOf } from '../rules/rule.ts';

/** A rule that needs a verdict. */
export interface Triggered {
  readonly rule: Rule;
  /** The changes in its scope. */
  readonly changes: readonly Change[];
  /** The rule is new or reworded, so none of its scope has been judged by it yet. */
  readonly isNew: boolean;
}

export interface Triggers {
  readonly base: Base;
  /** In any scope or none. */
  readonly changes: readonly Change[];
  readonly triggered: readonly Triggered[];
}

/** The wordings that a source had at the base. One that could not be read then had none. */
async function wordingsAtBase(project: Project, base: Base, source: string, stored: string): Promise<Set<string>> {
  const text = await fileAtCommit(project.git, base.sha, stored);
  try {
    return new Set(
      project.sources
        .get(source)?.(text ?? '', source)
        .filter(isJudged)
        .map(wordingOf),
    );
  } catch (error) {
    if (error instanceof UserError) return new Set();
    throw error;
  }
}

export async function findTriggers(project: Project, rules: readonly Rule[], base: Base): Promise<Triggers> {
  const all = await changesSince(project.git, base.sha);
  const changed = new Map(all.map(({ file, status }) => [file, status]));
  const before = new Map<string, Set<string>>();
  for (const source of new Set(rules.map((rule) => rule.source))) {
    // A source that is a link changes with its target.
    const target = path.relative(project.root, realPath(path.join(project.root, source)));
    const edited = [source, target].find((file) => changed.has(file));
    if (edited === undefined) continue;
    before.set(
      source,
      changed.get(edited) === 'added' ? new Set() : await wordingsAtBase(project, base, source, edited),
    );
  }
  const changes = all.filter(({ file }) => !project.isIgnored(file));
  const triggered = rules.flatMap((rule): Triggered[] => {
    const inScope = scopeFilter(rule);
    const own = changes.filter(({ file }) => inScope(file));
    const isNew = before.get(rule.source)?.has(wordingOf(rule)) === false;
    return isNew || own.length > 0 ? [{ rule, changes: own, isNew }] : [];
  });
  return { base, changes, triggered };
}
