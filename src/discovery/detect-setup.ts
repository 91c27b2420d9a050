import path from 'node:path';

import { DISK } from '../lib/fs/file-source.ts';
import { isInside } from '../lib/fs/paths.ts';
import type { Target } from '../model/plan.ts';
import { SLOT_NAMES, type SlotName } from '../model/slots.ts';
import { scopeOf } from '../plan/scope.ts';
import { TaskCatalogue } from '../tasks/catalogue.ts';
import type { Task, Unread } from '../tasks/task.ts';
import type { ToolUse } from '../tasks/tool-uses.ts';
import { pinnedByMise } from '../toolchain/mise-config.ts';
import type { Adapter, Scope } from '../tools/adapter.ts';
import { isRepoSlot, PACKS } from '../tools/registry.ts';
import { type Candidate, useOf } from './candidate.ts';
import { commandsOf, type FoundCommand } from './commands.ts';
import { checkOfDetected, type DetectedCheck, detectedIn, detectIn, isOptIn, isSwitchedOn } from './detected-checks.ts';
import { entryOf } from './entries.ts';
import { findCandidates } from './find-candidates.ts';
import { type FoundCheck, fullNameOf } from './found-check.ts';
import { withTypeGenerator } from './generators.ts';
import { type FoundTarget, layOut, type RepositoryLayout, targetOf } from './layout.ts';
import { nameCandidates } from './naming.ts';
import { findProjects, type Repository } from './projects.ts';
import { requirementsOf } from './requirements.ts';

export interface DetectedSetup extends RepositoryLayout {
  readonly checks: readonly FoundCheck[];
  /** Every command that the repository's tasks run, by `keyOf`. */
  readonly commands: ReadonlyMap<string, FoundCommand>;
  /** The scripts and targets that are not named as checks. */
  readonly others: readonly Task[];
  readonly unread: readonly Unread[];
  /** Opt-in slots whose tool the repository has a config for. */
  readonly optIn: readonly { readonly slot: SlotName; readonly tool: string }[];
}

type ScopeOf = (target: FoundTarget | undefined) => Scope;

/** The opt-in slots whose detection shows that the repository uses the tool, and not merely that it could. */
const WORTH_MENTIONING: ReadonlySet<SlotName> = new Set(['format', 'prose', 'review', 'mutation']);

/** Why each candidate stays out of a plain run. A check that needs such a one stays out too. */
function reasonsOnRequest(candidates: readonly Candidate[]): Map<Candidate, string> {
  const requirementOf = ({ requirement, needs }: Candidate): string | undefined =>
    requirement ?? needs.find((need) => need.requirement)?.requirement;
  const plain = new Set(
    candidates.filter((each) => (each.role === 'check' || each.role === 'fallback') && !requirementOf(each)),
  );
  for (const { needs } of plain) for (const need of needs) plain.add(need);
  const unneeded = ({ role }: Candidate): string =>
    role === 'build' ? 'no check needs this build' : 'only checks on request need it';
  return new Map(
    candidates.filter((each) => !plain.has(each)).map((each) => [each, requirementOf(each) ?? unneeded(each)]),
  );
}

function scriptedChecks(all: readonly Candidate[], layout: RepositoryLayout, scopeFor: ScopeOf): FoundCheck[] {
  const targets = new Map(all.map((candidate) => [candidate, targetOf(candidate, layout)]));
  const candidates = all.filter((candidate) => {
    const adapter = useOf(candidate)?.adapter;
    return !adapter || isSwitchedOn(adapter, scopeFor(targets.get(candidate)));
  });
  const tables = Map.groupBy(candidates, (candidate) =>
    layout.hasTargets ? targets.get(candidate) : layout.targets[0],
  );
  const names = new Map(
    [...tables].flatMap(([target, group]) => [
      ...nameCandidates(group, (slot) => {
        const adapter = detectIn(isRepoSlot(slot) ? 'repo' : (target?.pack ?? 'repo'), slot, scopeFor(target))?.adapter;
        return adapter && !adapter.scriptDirectories && !isOptIn(adapter) ? adapter : undefined;
      }),
    ]),
  );
  const reasons = reasonsOnRequest(candidates);
  return candidates.map((candidate) => {
    const [target, name = '', whyOnRequest] = [targets.get(candidate), names.get(candidate), reasons.get(candidate)];
    const needs = candidate.needs.map((need) =>
      fullNameOf(
        { target: targets.get(need), name: names.get(need) ?? '' },
        layout.hasTargets && targets.get(need) !== target,
      ),
    );
    const entry = entryOf(candidate, { name, target, scope: scopeFor(target) }, needs, whyOnRequest);
    return { target, name, slot: candidate.slot, entry, adapter: useOf(candidate)?.adapter, candidate, whyOnRequest };
  });
}

/** Whether a task checks this in another directory of the project, so that a check here would run twice or wrongly. */
function isCheckedElsewhere(
  { adapter, name }: DetectedCheck,
  target: FoundTarget,
  family: readonly FoundCheck[],
): boolean {
  return family.some((check) => {
    const other = check.target?.root ?? '.';
    if (other === target.root) return false;
    if (target.pack === 'ts') return check.name === name && (check.adapter !== undefined || name === 'test');
    return (
      check.adapter === adapter &&
      (isInside(other, target.root) || (check.candidate !== undefined && isInside(target.root, other)))
    );
  });
}

/**
 * Says why a detected tool stays out of a plain run, or `false` if nothing may run it. A run detects a package's `test`
 * and `build` scripts too, unless the config says what became of them.
 */
function whyNotDetected(
  found: DetectedCheck,
  target: FoundTarget,
  family: readonly FoundCheck[],
  layout: RepositoryLayout,
): string | false | undefined {
  const { adapter, by = '' } = found;
  if (adapter.scriptDirectories) return false;
  const isBesideCode = target.pack === 'bash' && layout.targets.some(({ pack }) => pack !== 'bash');
  if (isBesideCode && PACKS.bash.extensions.includes(path.extname(by)))
    return 'Nothing shows that the repository uses this tool.';
  return isCheckedElsewhere(found, target, family) ? "The workspace's scripts check this elsewhere." : undefined;
}

/** A config of a tool from npm that the repository does not have is there for an editor. */
function whyNotAtRoot({ program }: Adapter, scope: Scope): string | undefined {
  if (typeof program !== 'object' || program.npm === undefined || program.python !== undefined) return undefined;
  const isInstalled = scope.source.has(path.join(scope.root, 'node_modules', program.npm));
  const isThere = isInstalled || program.npm in { ...scope.packageJson?.dependencies } || pinnedByMise(program, scope);
  return isThere ? undefined : 'The repository has a config for this tool, but does not depend on it.';
}

/** Detects a repository's targets and the checks that it already uses. It runs none of the repository's code. */
export async function detectSetup(
  repository: Repository,
  isConfigured: (use: ToolUse) => boolean = () => false,
): Promise<DetectedSetup> {
  const { root, files, env, packageManager } = repository;
  const catalogue = new TaskCatalogue({ root, files, source: DISK });
  const projects = findProjects(catalogue);
  const { candidates, setAside, others } = findCandidates(catalogue, projects, isConfigured);
  const hasTools = (member: Target): boolean => {
    const scope = scopeOf({ root, targets: [member], packageManager }, member.name, files, env);
    return SLOT_NAMES.some((slot) => detectIn(member.pack, slot, scope));
  };
  const layout = await layOut(projects, candidates, catalogue, hasTools);
  const scopes = new Map(
    [...layout.targets, undefined].map((target) => [
      target,
      scopeOf({ root, targets: layout.targets, packageManager }, target?.name, files, env),
    ]),
  );
  const scopeFor: ScopeOf = (target) =>
    scopes.get(target) ?? scopeOf({ root, targets: [], packageManager }, undefined, files, env);
  const scripted = scriptedChecks(candidates, layout, scopeFor);
  const byTarget = Map.groupBy(scripted, ({ target }) => target);
  const families = Map.groupBy(scripted, ({ target }) => `${target?.pack} ${target?.top}`);
  const optIn = new Map<SlotName, string>();

  const checks = [...layout.targets, undefined].flatMap((target) => {
    const scope = scopeFor(target);
    const own = byTarget.get(target) ?? [];
    const family = families.get(`${target?.pack} ${target?.top}`) ?? [];
    const detected = detectedIn(target?.pack ?? 'repo', scope, layout.hasTargets ? own : scripted).flatMap((found) => {
      const { adapter } = found;
      const whyNot = target ? whyNotDetected(found, target, family, layout) : whyNotAtRoot(adapter, scope);
      if (!isOptIn(adapter) || whyNot === false) return [checkOfDetected(found, target, scope, whyNot)];
      if (whyNot === undefined && WORTH_MENTIONING.has(adapter.slot)) optIn.set(adapter.slot, adapter.name);
      return [];
    });
    return withTypeGenerator([...own, ...detected], scope);
  });
  // The checks point at these targets, so each is completed in place.
  for (const target of layout.targets.filter(({ top, root: directory }) => top === directory)) {
    const ofProject = checks.filter(
      (check) =>
        (check.target?.top === target.top && check.target.pack === target.pack) ||
        (!check.target && target.pack === 'python'),
    );
    Object.assign(target, { requirements: requirementsOf(ofProject, setAside, target.root) });
  }
  return {
    ...layout,
    checks,
    commands: commandsOf(checks, setAside, layout.hasTargets),
    others,
    unread: catalogue.unread,
    optIn: [...optIn].map(([slot, tool]) => ({ slot, tool })),
  };
}
