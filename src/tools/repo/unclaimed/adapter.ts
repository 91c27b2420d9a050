import path from 'node:path';

import { pathMatcher } from '../../../lib/fs/globs.ts';
import { stringAt, stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import { CONFIG_FILE, RUNTIME_DIR } from '../../../model/names.ts';
import type { Target, UnreadProject } from '../../../model/plan.ts';
import { filesOfTarget } from '../../../project/target-files.ts';
import type { AdapterDefinition, RunContext, Scope } from '../../adapter.ts';
import { LANGUAGE_PACKS } from '../../language-packs.ts';
import { builtIn } from '../../shared/built-in.ts';
import { loadSettings } from '../../shared/config-settings.ts';
import { notInHiddenDirectories } from '../../shared/hidden-directories.ts';
import { ownerOf } from '../../shared/members.ts';
import { untypedMembers } from '../../ts/tsc/projects.ts';
import { straysIn, WORKSPACES } from './strays.ts';

/** Test data and other people's code are not the project's source. */
const NOT_SOURCE = /(^|\/)(vendor|testdata|fixtures|third[-_]party)\//;

/** The files that a target's checks cover, from the project root. */
function checkedBy(target: Target, { root, plan, files: all, env }: RunContext): string[] {
  const cwd = path.join(root, target.root);
  const files = filesOfTarget(target, plan.targets, all);
  const workspace = WORKSPACES[target.pack];
  const members = new Set(workspace?.members({ cwd, files, env }));
  const manifests = all.filter((file) => path.basename(file) === workspace?.manifest);
  const owners = new Set([...members, ...manifests.map((file) => path.join(root, path.dirname(file)))]);
  const isInMember = (file: string): boolean => !workspace || members.has(ownerOf(path.join(cwd, file), owners) ?? '');
  return files.filter(isInMember).map((file) => path.posix.join(target.root, file));
}

const finding = (file: string, message: string, subject: string = 'it'): Finding => ({
  file,
  line: null,
  rule: 'unclaimed',
  message: `${message}, or list ${subject} in "unclaimed.ignore".`,
  gates: true,
});

function outsideTargets(context: RunContext): Finding[] {
  return Object.values(LANGUAGE_PACKS).flatMap(({ name, extensions }) => {
    const claimed = new Set(
      context.plan.targets.filter(({ pack }) => pack === name).flatMap((target) => checkedBy(target, context)),
    );
    const message = `No ${name} target checks this file. Add it to a target or its workspace, run "checkride target add"`;
    return context.files
      .filter((file) => extensions.includes(path.extname(file)) && !claimed.has(file) && !NOT_SOURCE.test(file))
      .map((file) => finding(file, message));
  });
}

function untyped(root: string, scope: Pick<Scope, 'cwd' | 'files' | 'source'>): Finding[] {
  return untypedMembers(scope).map((member) =>
    finding(path.posix.join(root, member, 'package.json'), 'No tsconfig covers this package. Give it a tsconfig.json'),
  );
}

/** Finds the nested projects that the checks of a project without targets leave out. */
function outsideRoot(scope: Scope): Finding[] {
  const strays = straysIn(scope).map(({ language, manifest }) => {
    const message = `No check reaches this ${language} project. Add it to a workspace at the root, run "checkride target add"`;
    return finding(manifest, message);
  });
  return [...strays, ...untyped('.', scope)];
}

function unreadFinding({ language, root, table, file, linter }: UnreadProject): Finding {
  const where = root === '.' ? 'of this project' : `in ${root}`;
  const examples = [linter && `"lint": "${linter}"`, '"test": { "command": "…" }'].filter(Boolean).join(' or ');
  const message = `No check reads the ${language} code ${where}. Add one to "${table}" in ${CONFIG_FILE}, such as ${examples}`;
  return finding(file, message, root === '.' ? 'the code' : root);
}

function findUnclaimed(context: RunContext): Finding[] {
  const { targets, unclaimedIgnore, unread } = context.plan;
  const isIgnored = pathMatcher([RUNTIME_DIR, ...unclaimedIgnore]);
  const inTargets = targets
    .filter(({ pack }) => pack === 'ts')
    .flatMap((target) =>
      untyped(target.root, {
        cwd: path.join(context.root, target.root),
        files: filesOfTarget(target, targets, context.files),
        source: context.source,
      }),
    );
  const found = targets.length === 0 ? outsideRoot(context) : [...outsideTargets(context), ...inTargets];
  const kept = found.filter(({ file }) => !isIgnored(file ?? ''));
  // Without targets, code that is in a nested project is already reported with that project.
  const isInStray = ({ file }: UnreadProject): boolean =>
    targets.length === 0 && kept.some((stray) => file.startsWith(`${path.posix.dirname(stray.file ?? '')}/`));
  return [...unread.filter((project) => !isInStray(project)).map(unreadFinding), ...kept];
}

function namedByTsconfigs({ cwd, files }: Scope): string[] {
  return files
    .filter((file) => /(^|\/)tsconfig[^/]*\.json$/.test(file))
    .map((file) => loadSettings(path.join(cwd, file))?.data)
    .flatMap((config) => [
      ...stringsIn(valueAt(config, 'extends')),
      ...[valueAt(config, 'references')].flat().flatMap((reference) => stringAt(reference, 'path') ?? []),
    ]);
}

/** It has no baseline: one entry would hide a whole project, and all that is added to it. `unclaimed.ignore` says so openly. */
export const unclaimedAdapter: AdapterDefinition = {
  slot: 'unclaimed',
  description: 'Source files that no target checks',
  detect: { always: true },
  isNeeded: (scope, { targets, unread }) => targets.length > 0 || unread.length > 0 || outsideRoot(scope).length > 0,
  ...builtIn(async (context) => findUnclaimed(context)),
  reads: (scope) => ({
    kind: 'analyser',
    only: ['**/*.{json,jsonc,toml}', '**/go.{mod,work}', '**/pnpm-workspace.yaml'],
    ignored: ['**/go.work', '**/tsconfig*.json', ...notInHiddenDirectories(scope, namedByTsconfigs(scope))],
    env: ['GOWORK'],
    outside: ['go.work', 'go.mod'],
  }),
};
