import path from 'node:path';

import { DISK } from '../lib/fs/file-source.ts';
import { matcher } from '../lib/fs/globs.ts';
import { valueAt } from '../lib/unknown.ts';
import { type Language, PACK_NAMES } from '../model/slots.ts';
import type { Adapter, Scope } from '../tools/adapter.ts';
import { PACKS } from '../tools/registry.ts';

export interface Detected {
  readonly adapter: Adapter;
  /** The file that shows the tool is used; absent for a built-in check. */
  readonly by?: string;
}

/** A directory, and the files under it. The default source is the disk. */
type Directory = Pick<Scope, 'cwd' | 'files'> & Partial<Pick<Scope, 'source'>>;

/** Finds the first file that matches any of the globs. A plain name is found even when git ignores that file. */
export function findMarker(globs: readonly string[], { cwd, files, source = DISK }: Directory): string | undefined {
  const isPattern = (glob: string): boolean => /[*?{[(]/.test(glob);
  const exists = (file: string): boolean => source.isFile(file) || (source.has(file) && source.isDirectory(file));
  const named = globs.find((glob) => !isPattern(glob) && exists(path.join(cwd, glob)));
  const patterns = globs.filter(isPattern);
  if (named !== undefined || patterns.length === 0) return named;
  const isDeep = patterns.some((glob) => glob.includes('/'));
  return (isDeep ? files : source.list(cwd))
    .filter(matcher(patterns))
    .find((file) => source.isFile(path.join(cwd, file)));
}

/** Detects the languages of a directory's project. Shell counts only when no other language does. */
export function languagesAt(scope: Directory): Language[] {
  const marked = PACK_NAMES.filter((pack) => pack !== 'repo').filter((pack) => findMarker(PACKS[pack].markers, scope));
  const hasScripts = (): boolean =>
    scope.files.some((file) => !file.startsWith('.') && PACKS.bash.extensions.includes(path.extname(file)));
  return marked.length === 0 && hasScripts() ? ['bash'] : marked;
}

type Evidence = (adapter: Adapter, scope: Scope) => string | undefined;

const inManifest = (isThere: boolean | undefined): string | undefined => (isThere ? 'package.json' : undefined);

/** The kinds of evidence, strongest first: a config file of any tool beats a mere dependency on the default tool. */
const EVIDENCE: readonly Evidence[] = [
  ({ detect }, scope) =>
    findMarker(detect.files ?? [], scope) ??
    inManifest(detect.packageKeys?.some((key) => valueAt(scope.packageJson?.raw, key) !== undefined)),
  ({ detect }, { packageJson }) =>
    inManifest(detect.packages?.some((name) => packageJson?.dependencies[name] !== undefined)),
  ({ detect }, scope) => detect.when?.(scope),
];

function firstDetected(adapters: readonly Adapter[], scope: Scope): Detected | undefined {
  for (const evidence of EVIDENCE) {
    for (const adapter of adapters) {
      const by = evidence(adapter, scope);
      if (by !== undefined) return { adapter, by };
    }
  }
  const adapter = adapters.find(({ detect }) => detect.always);
  return adapter && { adapter };
}

/** Detects the tool that a project uses, among the adapters for one slot. */
export function detectAdapter(adapters: readonly Adapter[], scope: Scope): Detected | undefined {
  const { primary = [], secondary = [] } = Object.groupBy(adapters, (adapter) =>
    adapter.secondary ? 'secondary' : 'primary',
  );
  return firstDetected(primary, scope) ?? firstDetected(secondary, scope);
}
