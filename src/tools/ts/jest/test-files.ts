import { digestOf } from '../../../lib/digest.ts';
import { SHARED_SCOPE, SUITE_SCOPE } from '../../../model/observation.ts';
import { readReusable, reportResult, toPortable } from '../shared/driver-support.ts';
import { guarded, memberAt, replaceMethod } from './host-modules.ts';
import type { ResolverReads } from './resolver-reads.ts';
import type { Scopes } from './scopes.ts';
import type { JestCoverage } from './stored-coverage.ts';
import type { TransformReads } from './transform-reads.ts';
import type { TypeReads } from './type-reads.ts';

interface GlobalConfig {
  readonly collectCoverage: boolean;
  readonly coverageProvider: string;
  readonly findRelatedTests: boolean;
  readonly reporters?: readonly (readonly [name: string, options: unknown])[];
  readonly shard?: unknown;
  readonly testResultsProcessor?: string;
}

interface Test {
  readonly path: string;
  readonly context: { readonly config: { readonly runner: string; readonly cacheDirectory: string } };
}

interface TestResult {
  readonly numFailingTests: number;
  readonly numPassingTests: number;
  readonly testResults: readonly unknown[];
  readonly testExecError?: unknown;
  readonly leaks?: boolean;
  readonly snapshot: { readonly unchecked: number; readonly unmatched: number };
}

interface Runner {
  readonly _globalConfig: GlobalConfig;
  on(event: string, listener: (args: [Test, TestResult]) => void): () => void;
}

type RunTests = (
  tests: readonly Test[],
  watcher: { isInterrupted(): boolean },
  options: { serial: boolean },
) => Promise<void>;
type RunInWorker = (job: { readonly path: string; readonly globalConfig: GlobalConfig }) => unknown;

export interface Watchers {
  readonly scopes: Scopes;
  readonly resolver: ResolverReads;
  readonly transforms: TransformReads;
  readonly types: TypeReads;
  readonly coverage: JestCoverage;
}

/** Jest fails the run for an obsolete snapshot too. */
const hasPassed = ({ numFailingTests, testResults, testExecError, leaks, snapshot }: TestResult): boolean =>
  numFailingTests + snapshot.unchecked + snapshot.unmatched === 0 && testResults.length > 0 && !testExecError && !leaks;

/** Another runner may not keep files apart. Another reporter may judge the run, and must see all of it. */
function hasUnits({ shard, reporters = [], testResultsProcessor }: GlobalConfig, tests: readonly Test[]): boolean {
  return (
    !shard &&
    !testResultsProcessor &&
    reporters.every(([name]) => /^(default|summary|agent|github-actions)$/.test(name)) &&
    tests.every(({ context }) => context.config.runner.endsWith('/node_modules/jest-runner/build/index.js'))
  );
}

/** Gives each test file a scope, leaves out those that need not run, and reports the others. */
export class TestFileRuns {
  readonly #watchers: Watchers;
  /** A file may run in several projects. */
  readonly #results = new Map<string, (TestResult | undefined)[]>();

  constructor(watchers: Watchers) {
    this.#watchers = watchers;
  }

  patchRunner(exports: object): void {
    replaceMethod(memberAt(exports, 'default', 'prototype'), 'runTests', (run: RunTests, runner, ...args) =>
      this.#run(run, Object(runner), ...args),
    );
  }

  patchWorker(exports: object): void {
    replaceMethod(exports, 'worker', (run: RunInWorker, _, job) => {
      this.#begin(job.path, job.globalConfig);
      return run(job);
    });
  }

  #begin(file: string, { collectCoverage, coverageProvider }: GlobalConfig): void {
    const { scopes, resolver } = this.#watchers;
    scopes.beginTestFile(file);
    guarded(scopes.probe, () => resolver.forget());
    // V8 counts offsets in the compiled code, whose source map holds the checkout's path.
    if (collectCoverage && coverageProvider === 'v8') scopes.probe.record('location', '', scopes.probe.scope);
  }

  async #run(run: RunTests, runner: Runner, ...[tests, watcher, options]: Parameters<RunTests>): Promise<void> {
    const { scopes, coverage } = this.#watchers;
    const { probe } = scopes;
    const { _globalConfig: config } = runner;
    scopes.isReporting = false;
    probe.scope = SHARED_SCOPE;
    if (config.findRelatedTests) probe.record('unknown', 'chose its tests by the imports of every file', SUITE_SCOPE);
    const isSplit = hasUnits(config, tests) && coverage.isCollecting === config.collectCoverage;
    const ambient = isSplit ? await this.#ambientDigestOf(tests) : undefined;
    probe.scope = SUITE_SCOPE;
    const kept = ambient === undefined ? tests : this.#choose(tests, ambient);

    const end = (file: string, result: TestResult | undefined): void => {
      probe.scope = SUITE_SCOPE;
      this.#results.set(file, [...(this.#results.get(file) ?? []), result]);
    };
    const subscriptions = [
      runner.on('test-file-start', ([test]) => options.serial && this.#begin(test.path, config)),
      runner.on('test-file-success', ([test, result]) => end(test.path, result)),
      runner.on('test-file-failure', ([test]) => end(test.path, undefined)),
    ];
    try {
      if (kept.length > 0) await run(kept, watcher, options);
    } finally {
      for (const unsubscribe of subscriptions) unsubscribe();
      scopes.isReporting = true;
    }
    if (ambient !== undefined && !watcher.isInterrupted()) guarded(probe, () => this.#report(ambient));
  }

  /** It is `undefined` if a compiler does not start, which the test files will then report. */
  async #ambientDigestOf(tests: readonly Test[]): Promise<string | undefined> {
    const { scopes, transforms, types } = this.#watchers;
    const files = new Set<string>();
    try {
      for (const config of new Set(tests.map(({ context }) => context.config))) {
        for (const transformer of await transforms.transformersOf(config))
          for (const file of types.ambientFilesOf(transformer, config)) files.add(file);
      }
    } catch {
      return undefined;
    }
    return digestOf(toPortable(scopes.probe, [...files].toSorted()));
  }

  #choose(tests: readonly Test[], ambient: string): Test[] {
    const { scopes, coverage } = this.#watchers;
    const reusable = readReusable(scopes.probe);
    const reused = new Set<string>();
    for (const { path: file, context } of tests) {
      const data = reusable.get(file);
      const [storedAmbient, ...lines] = data?.split('\n') ?? [];
      if (reused.has(file) || (data !== null && storedAmbient !== ambient)) continue;
      reused.add(file);
      scopes.probe.record('reused', file, SUITE_SCOPE);
      coverage.isPartial ||= data === null;
      coverage.replay(file, lines, context.config.cacheDirectory);
    }
    return tests.filter(({ path: file }) => !reused.has(file));
  }

  #report(ambient: string): void {
    const { scopes, coverage } = this.#watchers;
    for (const [file, results] of this.#results) {
      const lines = coverage.linesOf(file);
      reportResult(scopes.probe, {
        file,
        passed: results.every((result) => result !== undefined && hasPassed(result)),
        tests: results.reduce((sum, result) => sum + (result?.numPassingTests ?? 0), 0),
        data: lines && [ambient, ...lines].join('\n'),
      });
    }
  }
}
