import { stringsIn } from '../../../lib/unknown.ts';
import { type GlobSearch, type Probe, SHARED_SCOPE, SUITE_SCOPE } from '../../../model/observation.ts';
import { guarded, memberAt, type Patch, replaceMethod } from './host-modules.ts';
import { Role } from './scopes.ts';

/** Any test may meet a mock or a package by its name. The other files count only in the search for tests and sources. */
function recordSearches(probe: Probe, options: unknown): void {
  const [roots, extensions] = [stringsIn(memberAt(options, 'roots')), stringsIn(memberAt(options, 'extensions'))];
  if (roots.length === 0 || extensions.length === 0) throw new Error('its crawl has no roots');
  if (memberAt(options, 'hasteImplModulePath')) throw new Error('any file may name itself as a haste module');
  for (const cwd of roots) {
    const search = (include: string[]): string =>
      JSON.stringify({ cwd, include, exclude: ['**/node_modules/**'] } satisfies GlobSearch);
    probe.record('glob', search(['**/__mocks__/**', '**/package.json']), SHARED_SCOPE);
    probe.record('glob', search(extensions.map((extension) => `**/*.${extension}`)), SUITE_SCOPE);
  }
}

/** Puts the crawl for Jest's haste map in a scope of its own. Jest does nothing else until all its crawls have ended. */
export function crawlPatch(probe: Probe): Patch {
  let crawls = 0;
  return (exports) =>
    replaceMethod(memberAt(exports, 'default', 'prototype'), 'build', async (build: () => Promise<unknown>, map) => {
      guarded(probe, () => recordSearches(probe, memberAt(map, '_options')));
      crawls += 1;
      probe.scope = Role.crawl;
      try {
        return await build();
      } finally {
        crawls -= 1;
        if (crawls === 0) probe.scope = SHARED_SCOPE;
      }
    });
}
