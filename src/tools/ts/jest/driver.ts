import { type Probe, SHARED_SCOPE, SUITE_SCOPE } from '../../../model/observation.ts';
import { crawlPatch } from './crawl-reads.ts';
import { guarded, patchModules, replaceMethod, withWritable } from './host-modules.ts';
import { CACHE_DIRECTORY } from './protocol.ts';
import { ResolverReads } from './resolver-reads.ts';
import { Role, Scopes } from './scopes.ts';
import { JestCoverage } from './stored-coverage.ts';
import { TestFileRuns } from './test-files.ts';
import { TransformReads } from './transform-reads.ts';
import { TypeReads } from './type-reads.ts';

type InstallGlobals = (sandbox: { process: NodeJS.Process }, ...rest: unknown[]) => unknown;

/** An environment calls this to give its sandbox a copy of `process`. */
function watchSandboxVariables(probe: Probe, exports: object): object {
  const patched = withWritable(exports, 'installCommonGlobals');
  replaceMethod(patched, 'installCommonGlobals', (original: InstallGlobals, _, sandbox, ...rest) => {
    const result = original(sandbox, ...rest);
    guarded(probe, () => (sandbox.process.env = probe.watchVariables(sandbox.process.env, probe.scope)));
    return result;
  });
  return patched;
}

/** The probe calls this in each process. One that a test starts is left alone, even if it is another Jest. */
export function install(probe: Probe): void {
  const role = probe.settings.scope;
  const isMain = role === SHARED_SCOPE && process.argv.some((arg) => arg.endsWith(`/${CACHE_DIRECTORY}`));
  if (!isMain && !Object.values<string>(Role).includes(role)) return;
  const scopes = new Scopes(probe);
  if (role === Role.crawl) return;
  scopes.isReporting = role === Role.coverage;
  probe.scope = scopes.isReporting ? SUITE_SCOPE : SHARED_SCOPE;

  const types = new TypeReads(scopes);
  const transforms = new TransformReads(scopes, types);
  const resolver = new ResolverReads(scopes);
  const coverage = new JestCoverage(probe);
  const testFiles = new TestFileRuns({ scopes, resolver, transforms, types, coverage });
  patchModules(probe, {
    'jest-haste-map/build/index.js': crawlPatch(probe),
    'jest-resolve/build/index.js': (exports) => resolver.patchResolve(exports),
    'jest-runner/build/index.js': (exports) => testFiles.patchRunner(exports),
    'jest-runner/build/testWorker.js': (exports) => testFiles.patchWorker(exports),
    'jest-runtime/build/index.js': (exports) => resolver.patchRuntime(exports),
    'jest-util/build/index.js': (exports) => watchSandboxVariables(probe, exports),
    '@jest/reporters/build/index.js': (exports) => coverage.patchReporters(exports),
    '@jest/transform/build/index.js': (exports) => transforms.patchTransform(exports),
    '@swc/core/index.js': (exports) => transforms.patchSwc(exports),
  });
}
