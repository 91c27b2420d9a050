import path from 'node:path';

import type { Vitest } from 'vitest/node';

import { stringAt, stringsIn, valueAt } from '../../../lib/unknown.ts';
import { type EventKind, type Probe, SHARED_SCOPE, SUITE_SCOPE } from '../../../model/observation.ts';
import { wrapMethod } from '../shared/driver-support.ts';

export type Phase = 'searching' | 'running' | 'reporting';

const RUNNER =
  /\/node_modules\/(vite|vite-node|vitest|@vitest\/[^/]+|@voidzero-dev\/vite-plus-[^/]+|tinypool|tinyglobby|fdir|glob|path-scurry)\//;
const POOL = /\/node_modules\/(vitest|tinypool|@voidzero-dev\/vite-plus-test)\//;

/** One stylesheet can include another without an import that Vite reports. */
const STYLESHEET = /\.(p?css|s[ac]ss|less|styl(us)?|sss)$/;

const callerOf = (probe: Probe): string => probe.callers().find((file) => !file.startsWith('node:')) ?? '';

/**
 * Vite's process serves every test file, and a plugin may read a file once and use it for many. So what it reads is
 * shared, except for Vite's own read of a module, which belongs to the test files that load it.
 */
function scopeOf(probe: Probe, phase: Phase, kind: EventKind, value: string): string | undefined {
  const scope = phase === 'reporting' ? SUITE_SCOPE : SHARED_SCOPE;
  if (!/^(read|stat|exists|listing)$/.test(kind) || (kind === 'read' && value.includes('/node_modules/'))) return scope;
  const caller = callerOf(probe);
  // Node's promises hide the caller of some steps of a search.
  if (!RUNNER.test(caller) && caller !== '') return scope;
  // The driver reports the searches and resolutions that these are steps of.
  if (kind === 'stat' || kind === 'exists') return caller === '' ? scope : undefined;
  if (kind === 'listing') return phase === 'running' ? scope : undefined;
  if (phase !== 'running') return SUITE_SCOPE;
  return STYLESHEET.test(value) ? scope : value;
}

/** Records where each import led, or that it led nowhere, for the test files that load its importer. */
function watchResolver(probe: Probe, container: unknown, phase: () => Phase): void {
  wrapMethod(Object(container), 'resolveId', async (resolve: (...args: unknown[]) => Promise<unknown>, ...args) => {
    const [request = '', importer = ''] = args
      .slice(0, 2)
      .map((arg) => (typeof arg === 'string' ? arg.replace(/\?.*/s, '') : ''));
    let found: string | undefined;
    try {
      const resolved = await resolve(...args);
      found = stringAt(resolved, 'id')?.replace(/\?.*/s, '');
      return resolved;
    } finally {
      const named = request.startsWith('.') ? path.resolve(path.dirname(importer), request) : request;
      const target = found?.startsWith('/') && !found.includes('/node_modules/') ? found : named;
      const owner = importer.startsWith('/') && !importer.endsWith('/index.html') ? importer : target;
      const scope = phase() === 'reporting' ? SUITE_SCOPE : owner.startsWith('/') ? owner : SHARED_SCOPE;
      if (!/^(\0|node:|\/@|virtual:|$)/.test(target)) probe.record('resolve', target, scope);
    }
  });
}

/** Decides which test files depend on what vitest's main process reads, and gives each worker a scope of its own. */
export function attributeReads(probe: Probe, vitest: Vitest, phase: () => Phase): void {
  const servers = new Set([vitest.vite, ...vitest.projects.map(({ vite }) => vite)]);
  for (const server of servers) {
    const { config } = server;
    // The config was bundled in native code.
    for (const file of config.configFileDependencies) probe.record('module', file, SHARED_SCOPE);
    for (const prefix of stringsIn(config.envPrefix)) probe.record('variable', `${prefix}*`, SHARED_SCOPE);
    // Before version 6, Vite has no environments.
    const environments: unknown[] = Object.values(valueAt(server, 'environments') ?? { server });
    for (const each of environments) watchResolver(probe, Reflect.get(Object(each), 'pluginContainer'), phase);
  }
  let workers = 0;
  probe.allowsBundling = false;
  // vitest hands modules to its workers through these, and may leave them behind.
  const temporary = [vitest, ...vitest.projects].flatMap(
    (each) => stringAt(each, 'tmpDir') ?? stringAt(each, '_tmpDir') ?? [],
  );
  probe.settings.unwatched.push(...temporary);
  probe.route = (kind, value) => scopeOf(probe, phase(), kind, value);
  probe.childScope = () => (POOL.test(callerOf(probe)) ? `worker ${(workers += 1)}` : undefined);
}
