import fs from 'node:fs';
import path from 'node:path';

import { isFile } from '../lib/fs/files.ts';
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

/** The first file that matches any of the globs. One named in full counts even when git ignores it. */
export function findMarker(globs: readonly string[], { cwd, files }: Pick<Scope, 'cwd' | 'files'>): string | undefined {
  const isPattern = (glob: string): boolean => /[*?{[(]/.test(glob);
  const named = globs.find((glob) => !isPattern(glob) && fs.existsSync(path.join(cwd, glob)));
  const patterns = globs.filter(isPattern);
  if (named !== undefined || patterns.length === 0) return named;
  const isDeep = patterns.some((glob) => glob.includes('/'));
  return (isDeep ? files : fs.readdirSync(cwd).toSorted())
    .filter(matcher(patterns))
    .find((file) => isFile(path.join(cwd, file)));
}

/** The languages that a directory is a project of. Shell scripts alone make one only where nothing else does. */
export function languagesAt(scope: Pick<Scope, 'cwd' | 'files'>): Language[] {
  const marked = PACK_NAMES.filter((pack) => pack !== 'repo').filter((pack) => findMarker(PACKS[pack].markers, scope));
  const hasScripts = (): boolean =>
    scope.files.some((file) => !file.startsWith('.') && PACKS.bash.extensions.includes(path.extname(file)));
  return marked.length === 0 && hasScripts() ? ['bash'] : marked;
}

type Evidence = (adapter: Adapter, scope: Scope) => string | undefined;

const inManifest = (isThere: boolean | undefined): string | undefined => (isThere ? 'package.json' : undefined);

/** The strongest kind first: a config file of any tool beats a mere dependency on the default one. */
const EVIDENCE: readonly Evidence[] = [
  ({ detect }, scope) =>
    findMarker(detect.files ?? [], scope) ??
    inManifest(detect.packageKeys?.some((key) => valueAt(scope.packageJson?.raw, key) !== undefined)),
  ({ detect }, { packageJson }) =>
    inManifest(detect.packages?.some((name) => packageJson?.dependencies[name] !== undefined)),
  ({ detect }, scope) => detect.when?.(scope),
];

/** The tool that a project uses, among the adapters for one slot. */
export function detectAdapter(adapters: readonly Adapter[], scope: Scope): Detected | undefined {
  for (const evidence of EVIDENCE) {
    for (const adapter of adapters) {
      const by = evidence(adapter, scope);
      if (by !== undefined) return { adapter, by };
    }
  }
  const adapter = adapters.find(({ detect }) => detect.always);
  return adapter && { adapter };
}
