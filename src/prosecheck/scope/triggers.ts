import path from 'node:path';

import { realPath } from '../../lib/fs/files.ts';
import { type Base, type Change, changesSince } from '../../lib/git/changes.ts';
import { fileAtCommit } from '../../lib/git/git.ts';
import { UserError } from '../../model/errors.ts';
import { scopeFilter } from '../filters.ts';
import type { Project } from '../project.ts';
import { isJudged, type Rule, wordingDigestOf } from '../rules/rule.ts';

/** A rule that needs a verdict. */
export interface TriggeredRule {
  readonly rule: Rule;
  /** The changes in its scope. */
  readonly changes: readonly Change[];
  /** The rule is new or reworded, so none of its scope has been judged by it yet. */
  readonly isNew: boolean;
}

export interface Triggers {
  readonly base: Base;
  /** Every change that is not ignored, whether or not it is in a rule's scope. */
  readonly changes: readonly Change[];
  readonly triggered: readonly TriggeredRule[];
}

/** Returns the wording digests of a file's rules at the base. A file that did not parse then had none. */
async function wordingsAtBase(project: Project, base: Base, source: string, pathInGit: string): Promise<Set<string>> {
  const text = await fileAtCommit(project.git, base.sha, pathInGit);
  try {
    const parse = project.sources.get(source);
    const rules = parse?.(text ?? '', source) ?? [];
    return new Set(rules.filter(isJudged).map(wordingDigestOf));
  } catch (error) {
    if (error instanceof UserError) return new Set();
    throw error;
  }
}

export async function findTriggers(project: Project, rules: readonly Rule[], base: Base): Promise<Triggers> {
  const all = await changesSince(project.git, base.sha);
  const changed = new Map(all.map(({ file, status }) => [file, status]));
  const baseWordings = new Map<string, Set<string>>();
  for (const source of new Set(rules.map((rule) => rule.source))) {
    // A source that is a link changes with its target.
    const target = path.relative(project.root, realPath(path.join(project.root, source)));
    const edited = [source, target].find((file) => changed.has(file));
    if (edited === undefined) continue;
    baseWordings.set(
      source,
      changed.get(edited) === 'added' ? new Set() : await wordingsAtBase(project, base, source, edited),
    );
  }
  const changes = all.filter(({ file }) => !project.isIgnored(file));
  const triggered = rules.flatMap((rule): TriggeredRule[] => {
    const inScope = scopeFilter(rule);
    const changesInScope = changes.filter(({ file }) => inScope(file));
    const isNew = baseWordings.get(rule.source)?.has(wordingDigestOf(rule)) === false;
    return isNew || changesInScope.length > 0 ? [{ rule, changes: changesInScope, isNew }] : [];
  });
  return { base, changes, triggered };
}
