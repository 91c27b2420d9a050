import { createRequire } from 'node:module';

import type { TestModule, TestSpecification, Vitest } from 'vitest/node';

import { stringsIn, valueAt } from '../../../lib/unknown.ts';
import { type GlobSearch, type Probe, PROBE_FILE, SHARED_SCOPE, SUITE_SCOPE } from '../../../model/observation.ts';
import { readReusable, reportResult, wrapMethod } from '../shared/driver-support.ts';
import { compileAhead } from './compile-ahead.ts';
import { isIsolated } from './isolation.ts';
import { StoredCoverage } from './stored-coverage.ts';
import { attributeReads, type Phase } from './vite-reads.ts';

const { probe }: { probe: Probe | undefined } = createRequire(import.meta.url)(`./${PROBE_FILE}`);

function searchesOf({ projects }: Vitest): GlobSearch[] {
  return projects.map(({ config: { dir, root, include, includeSource, exclude, typecheck } }) => ({
    cwd: dir || root,
    include: [...include, ...stringsIn(includeSource), ...(typecheck.enabled ? typecheck.include : [])],
    exclude,
  }));
}

/** vitest loads this as a reporter. It leans on two private methods, and without them the suite is one unit. */
export default class Driver {
  #phase: Phase = 'searching';
  #hasUnits = false;
  #coverage: StoredCoverage | undefined;
  #vitest: Vitest | undefined;

  onInit(vitest: Vitest): void {
    if (!probe) return;
    this.#vitest = vitest;
    for (const search of searchesOf(vitest)) probe.record('glob', JSON.stringify(search), SUITE_SCOPE);
    attributeReads(probe, vitest, () => this.#phase);
    const isDriven = wrapMethod(
      vitest,
      'runFiles',
      async (runFiles: (specs: TestSpecification[], isAll: boolean) => Promise<unknown>, specs, isAll) => {
        const chosen = this.#choose(probe, vitest, specs);
        if (this.#hasUnits) await compileAhead(vitest, chosen);
        return runFiles(chosen, isAll);
      },
    );
    if (!isDriven) probe.record('unknown', 'runs a version of vitest that cannot be watched', SHARED_SCOPE);
  }

  onTestRunEnd(modules: readonly TestModule[], errors: readonly unknown[]): void {
    this.#phase = 'reporting';
    if (!probe || !this.#hasUnits) return;
    // An error outside any test, or a run that stopped early, leaves every pass in doubt.
    const isDoubtful = errors.length > 0 || valueAt(this.#vitest, 'isCancelling') === true;
    for (const [file, own] of Map.groupBy(modules, ({ moduleId }) => moduleId)) {
      const passed = own.every((module) => module.ok() && ['passed', 'skipped'].includes(module.state()));
      const tests = own.flatMap((module) => [...module.children.allTests('passed')]).length;
      if (isDoubtful) probe.record('doubted', file, SUITE_SCOPE);
      else reportResult(probe, { file, passed, tests, data: this.#coverage?.dataOf(file) });
    }
  }

  /** Leaves out the files that need not run, and hands their coverage to vitest as if they had. */
  #choose(watching: Probe, vitest: Vitest, specs: TestSpecification[]): TestSpecification[] {
    this.#phase = 'running';
    const coverage = new StoredCoverage(watching, vitest, () => (this.#phase = 'reporting'));
    this.#coverage = coverage;
    const isPlain = !vitest.config.shard && !vitest.config.bail && !vitest.config.changed;
    this.#hasUnits = isPlain && coverage.isSupported && vitest.projects.every((project) => isIsolated(project, vitest));
    if (!this.#hasUnits) return specs;

    const reusable = readReusable(watching);
    const kept = specs.filter(({ moduleId }) => !reusable.has(moduleId));
    for (const file of new Set(specs.map(({ moduleId }) => moduleId))) {
      const data = reusable.get(file);
      if (data === undefined) continue;
      watching.record('reused', file, SUITE_SCOPE);
      if (data === null) coverage.dropThresholds();
      else coverage.replay(data);
      vitest.config.passWithNoTests = true;
    }
    return kept;
  }
}
