import fs from 'node:fs';
import path from 'node:path';

import { ancestorsOf } from '../../../lib/fs/paths.ts';
import type { EventKind } from '../../../model/observation.ts';
import { guarded, memberAt, replaceMethod } from './host-modules.ts';
import { isInstalled, type Scopes } from './scopes.ts';

interface Search {
  readonly basedir: string;
  readonly extensions?: readonly string[];
  readonly moduleDirectory?: readonly string[];
  readonly paths?: readonly string[];
}

type SearchStep = readonly [kind: EventKind, value: string];
type Find<Result> = (request: string, search: Search) => Result;

// A test may replace this, so it is taken before one runs.
const { existsSync } = fs;

const PACKAGE_NAME = /^(@[^/]+\/)?[^/]+/;

const lookAt = (file: string, kind: EventKind = 'exists'): SearchStep => [existsSync(file) ? kind : 'absent', file];

const manifestIn = (directory: string): SearchStep[] =>
  existsSync(`${directory}/`) ? [lookAt(`${directory}/package.json`, 'read')] : [];

function stepsToPath(base: string, { extensions = ['.js'] }: Search, found: string | null): SearchStep[] {
  if (!isInstalled(base)) return [['resolve', base], ...manifestIn(base)];
  if (found === base || found === base + extensions[0]) return [];
  return [...['', ...extensions].map((extension) => lookAt(base + extension)), ...manifestIn(base)];
}

function stepsToPackage(request: string, search: Search, found: string | null): SearchStep[] {
  const { basedir, moduleDirectory = ['node_modules'], paths = [] } = search;
  const directories = [
    ...ancestorsOf(basedir).flatMap((directory) => moduleDirectory.map((name) => path.resolve(directory, name))),
    ...(process.env['NODE_PATH']?.split(path.delimiter).filter(Boolean) ?? []),
    ...paths,
  ];
  const steps: SearchStep[] = [];
  for (const directory of new Set(directories)) {
    const base = path.resolve(directory, request);
    if (!directory.endsWith('/node_modules')) {
      steps.push(...stepsToPath(base, search, found));
      continue;
    }
    const root = path.resolve(directory, PACKAGE_NAME.exec(request)?.[0] ?? request);
    // What one package finds of another changes only with an install, which the key of every check holds.
    if (found === null || !isInstalled(basedir)) steps.push(lookAt(root), ...manifestIn(root));
    if (base !== root) steps.push(...manifestIn(base));
    if (found !== null && existsSync(root)) break;
  }
  return steps;
}

/** What decides where a request leads. From version 30, Jest looks in native code. */
function stepsOf(request: string, search: Search, found: string | null): SearchStep[] {
  const steps = /^(\.\.?(\/|$)|\/)/.test(request)
    ? stepsToPath(path.resolve(search.basedir, request), search, found)
    : stepsToPackage(request, search, found);
  // A test may resolve a file and never load it.
  if (!found?.startsWith('/') || (isInstalled(found) && isInstalled(search.basedir))) return steps;
  return [...steps, lookAt(found), ...(isInstalled(found) ? [] : [['resolve', found] as const])];
}

/** Records each resolution for every test file that needs it. */
export class ResolverReads {
  readonly #scopes: Scopes;
  readonly #resolvers = new Set<object>();
  readonly #steps = new Map<string, SearchStep[]>();

  constructor(scopes: Scopes) {
    this.#scopes = scopes;
  }

  patchResolve(exports: object): void {
    const resolver = memberAt(exports, 'default');
    replaceMethod(resolver, 'findNodeModule', (find: Find<string | null>, _, request, search) => {
      let found: string | null = null;
      try {
        return (found = find(request, search));
      } finally {
        this.#record(request, search, found);
      }
    });
    replaceMethod(resolver, 'findNodeModuleAsync', async (find: Find<Promise<string | null>>, _, request, search) => {
      let found: string | null = null;
      try {
        return (found = await find(request, search));
      } finally {
        this.#record(request, search, found);
      }
    });
  }

  patchRuntime(exports: object): void {
    replaceMethod(
      memberAt(exports, 'default'),
      'createResolver',
      (create: (...args: unknown[]) => object, _, ...args) => {
        const resolver = create(...args);
        this.#resolvers.add(resolver);
        return resolver;
      },
    );
  }

  /** Empties the caches that would answer for the next test file without a search. */
  forget(): void {
    if (this.#resolvers.size === 0) throw new Error('its resolver was not found');
    for (const resolver of this.#resolvers)
      for (const cache of Object.values(resolver)) if (cache instanceof Map) cache.clear();
  }

  #record(request: string, search: Search, found: string | null): void {
    const { probe, addons } = this.#scopes;
    guarded(probe, () => {
      const key = [request, search.basedir, found, search.extensions, search.moduleDirectory, search.paths].join('\0');
      const steps = this.#steps.get(key) ?? probe.quietly(() => stepsOf(request, search, found ?? null));
      this.#steps.set(key, steps);
      for (const [kind, value] of steps) probe.record(kind, value, probe.scope);
      if (!found?.endsWith('.node')) return;
      for (const said of addons) if (said.endsWith(path.basename(found))) probe.record('unknown', said, probe.scope);
    });
  }
}
