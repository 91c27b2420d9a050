import path from 'node:path';

import type { Finding } from '../../core/finding.ts';
import { RUNTIME_DIR } from '../../core/names.ts';
import type { Target } from '../../core/plan.ts';
import type { Language } from '../../core/slots.ts';
import { pathMatcher } from '../../repo/globs.ts';
import { filesOfTarget } from '../../repo/target-files.ts';
import { mainModules } from '../../toolchain/go-modules.ts';
import type { Adapter, RunContext, Scope } from '../adapter.ts';
import { builtIn } from '../built-in.ts';
import { LANGUAGE_PACKS } from '../language-packs.ts';
import { ownerOf } from '../members.ts';
import { crateDirectories } from '../rust/manifests.ts';

/** Test data and other people's code are not the project's source. */
const NOT_SOURCE = /(^|\/)(vendor|testdata|fixtures|third[-_]party)\//;

interface Workspace {
  readonly manifest: string;
  members(scope: Pick<Scope, 'cwd' | 'files' | 'env'>): string[];
}

/** These tools pass over a module or crate that is under the target's root but no member of its workspace. */
const WORKSPACES: Partial<Record<Language, Workspace>> = {
  go: { manifest: 'go.mod', members: mainModules },
  rust: { manifest: 'Cargo.toml', members: crateDirectories },
};

/** From the project root. */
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

function findUnclaimed(context: RunContext): Finding[] {
  const { targets, unclaimedIgnore } = context.plan;
  const isIgnored = pathMatcher([RUNTIME_DIR, ...unclaimedIgnore]);
  return Object.values(LANGUAGE_PACKS).flatMap(({ name, extensions }) => {
    const claimed = new Set(
      targets.filter(({ pack }) => pack === name).flatMap((target) => checkedBy(target, context)),
    );
    const message = `No ${name} target checks this file. Add it to a target or its workspace, run "checkride target add", or list it in "unclaimed.ignore".`;
    return context.files
      .filter(
        (file) =>
          extensions.includes(path.extname(file)) && !claimed.has(file) && !NOT_SOURCE.test(file) && !isIgnored(file),
      )
      .map((file) => ({ file, line: null, rule: 'unclaimed', message, gates: true }));
  });
}

export const unclaimed: Adapter = {
  name: 'unclaimed',
  slot: 'unclaimed',
  description: 'Source files that no target checks',
  detect: { always: true },
  ...builtIn(async (context) => findUnclaimed(context)),
  reads: {
    kind: 'analyser',
    only: ['**/*.{json,jsonc,toml}', '**/go.{mod,work}'],
    ignored: ['**/go.work'],
    env: ['GOWORK'],
    outside: ['go.work', 'go.mod'],
  },
};
