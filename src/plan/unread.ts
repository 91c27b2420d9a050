import path from 'node:path';

import { pathMatcher } from '../lib/fs/globs.ts';
import { isInside } from '../lib/fs/paths.ts';
import type { PlannedCheck, Target, UnreadProject } from '../model/plan.ts';
import { type Language, PACK_NAMES, type SlotName } from '../model/slots.ts';
import { isSample } from '../project/samples.ts';
import { filesOfTarget } from '../project/target-files.ts';
import { adapterOf, adaptersFor, PACKS } from '../tools/registry.ts';
import { languagesAt } from './detect.ts';
import { runByDefault } from './needs.ts';

/** The other slots read prose, manifests or lockfiles. A custom check may have no slot. */
const CODE_SLOTS: ReadonlySet<SlotName | undefined> = new Set([
  undefined,
  'types',
  'format',
  'lint',
  'struct',
  'dead',
  'dupes',
  'health',
  'test',
  'mutation',
  'build',
  'smoke',
]);

const TOOL_CONFIG = /(^|\/)\.[^/]+$|\.config\.\w+$/;

interface CodeLayout {
  readonly root: string;
  readonly targets: readonly Target[];
  readonly files: readonly string[];
  /** The config's `unclaimed.ignore`. */
  readonly ignore: readonly string[];
}

type CodeProject = Omit<UnreadProject, 'linter'>;

const contains = (outer: string, inner: string): boolean => isInside(path.join('/', outer), path.join('/', inner));

/** Returns the first source file that a target covers, from the project root. */
function firstSourceOf(target: Target, { targets, files, ignore }: CodeLayout): string | undefined {
  const { extensions } = PACKS[target.pack];
  const isIgnored = pathMatcher(ignore);
  const fromRoot = (file: string): string => path.posix.join(target.root, file);
  const isSource = (file: string): boolean =>
    extensions.includes(path.extname(file)) && !isSample(file) && !TOOL_CONFIG.test(file) && !isIgnored(fromRoot(file));
  const source = filesOfTarget(target, targets, files).find(isSource);
  return source && fromRoot(source);
}

function outermostTargets(layout: CodeLayout): CodeProject[] {
  const { targets } = layout;
  const holds = (outer: Target, inner: Target): boolean =>
    outer.pack === inner.pack && contains(outer.root, inner.root);
  return targets
    .filter((target) => !targets.some((other) => other.root !== target.root && holds(other, target)))
    .flatMap((target) => {
      const withCode = targets.find((inner) => holds(target, inner) && firstSourceOf(inner, layout));
      const file = withCode && firstSourceOf(withCode, layout);
      return file ? [{ language: target.pack, root: target.root, file, table: `targets.${target.name}.checks` }] : [];
    });
}

/** Without targets, the projects are the root's languages. Where none of those has code, any language counts. */
function rootProjects(layout: CodeLayout, detected: readonly Language[]): CodeProject[] {
  const withCode = (languages: readonly Language[]): CodeProject[] =>
    languages.flatMap((language) => {
      const file = firstSourceOf({ name: language, pack: language, root: '.' }, layout);
      const table = detected.indexOf(language) > 0 ? `packs.${language}.checks` : 'checks';
      return file === undefined ? [] : [{ language, root: '.', file, table }];
    });
  const marked = withCode(detected.filter((language) => language !== 'bash'));
  return marked.length > 0 ? marked : withCode(PACK_NAMES.filter((pack) => pack !== 'repo'));
}

function isReadBy(check: PlannedCheck, { language, root }: CodeProject, targets: readonly Target[]): boolean {
  if (!CODE_SLOTS.has(check.slot) || !(contains(check.cwd, root) || contains(root, check.cwd))) return false;
  const mayRunAnything = check.adapter === null || adapterOf(check)?.scriptDirectories !== undefined;
  if (!mayRunAnything) return check.pack === language;
  // The commands of a target in another language are about that target.
  return (targets.find(({ name }) => name === check.target)?.pack ?? language) === language;
}

/** Finds the projects whose code no check of a plain run reads. A green run would say nothing about them. */
export function unreadProjects(layout: CodeLayout, checks: readonly PlannedCheck[]): UnreadProject[] {
  const { root, targets } = layout;
  const languages = targets.length > 0 ? targets.map(({ pack }) => pack) : languagesAt({ cwd: root, files: [] });
  const found = targets.length > 0 ? outermostTargets(layout) : rootProjects(layout, languages);
  // Shell scripts beside another language are its helpers.
  const isShellOnly = [...languages, ...found.map(({ language }) => language)].every((each) => each === 'bash');
  const started = runByDefault(checks);
  return found
    .filter(({ language }) => isShellOnly || language !== 'bash')
    .filter((project) => !started.some((check) => isReadBy(check, project, targets)))
    .map((project) => ({ ...project, linter: adaptersFor(project.language, 'lint')[0]?.name }));
}
