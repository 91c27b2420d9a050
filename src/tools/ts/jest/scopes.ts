import { AsyncLocalStorage } from 'node:async_hooks';
import { threadId } from 'node:worker_threads';

import { type EventKind, type Probe, SHARED_SCOPE, SUITE_SCOPE } from '../../../model/observation.ts';
import { isHostModule } from './host-modules.ts';
import { CACHE_DIRECTORY } from './protocol.ts';

/** The scopes that Jest's own child processes start in, which tell them what they are for. */
export const Role = { tests: 'jest worker', coverage: 'jest coverage', crawl: 'jest crawl' } as const;

/** Decides the scope of the events of one piece of work. */
export type Judge = (kind: EventKind, value: string) => string | undefined;

/** These only pass on the calls of others. */
const GO_BETWEEN = /^node:|\/node_modules\/(graceful-fs|jest-mock|jest-util)\//;

/** The parts of Jest that read a file again for each test file that needs it. */
const PER_TEST_FILE =
  /\/node_modules\/(jest-(runtime|runner|snapshot|message-util|circus|jasmine2)|@jest\/(snapshot-utils|source-map)|source-map-support)\//;

/** These tell how Jest was started. Its parser of arguments and its reporters read them only to word their hints. */
const LAUNCH_VARIABLES = /^(_|SHELL|ZSH_NAME|npm_.*)$/;
const HINTING = /\/node_modules\/(yargs|@jest\/reporters)\//;

const LOOKS: ReadonlySet<EventKind> = new Set(['read', 'module', 'stat', 'exists']);
const TEST_SCOPE = 'test ';

export const isInstalled = (file: string): boolean => file.includes('/node_modules/');

/** Decides which test files depend on what one of Jest's processes does. */
export class Scopes {
  readonly probe: Probe;
  /** All the tests have run. */
  isReporting = false;
  /** What was said of the native addons that tests loaded. Node loads each once, for all the later files too. */
  readonly addons = new Set<string>();
  readonly #asyncJudge = new AsyncLocalStorage<Judge>();
  readonly #firstScopes = new Map<string, string>();
  #judge: Judge | undefined;
  #testFiles = 0;

  constructor(probe: Probe) {
    this.probe = probe;
    probe.route = (kind, value) => this.#route(kind, value);
    probe.childScope = () => this.#roleOfChild();
  }

  get judge(): Judge | undefined {
    return this.#judge ?? this.#asyncJudge.getStore();
  }

  /** Where the events go that any later test file may rest on. */
  get common(): string {
    return this.isReporting ? SUITE_SCOPE : SHARED_SCOPE;
  }

  /** The file of the code that caused the event in hand, and whether it did so by having Node load a module. */
  origin(): { readonly caller: string; readonly isLoading: boolean } {
    let isLoading = false;
    for (const caller of this.probe.callers()) {
      if (!GO_BETWEEN.test(caller)) return { caller, isLoading };
      isLoading ||= caller.startsWith('node:internal/modules/');
    }
    return { caller: '', isLoading };
  }

  beginTestFile(file: string): void {
    this.probe.scope = `${TEST_SCOPE}${process.pid}.${threadId}.${(this.#testFiles += 1)}`;
    this.probe.record('module', file, this.probe.scope);
  }

  during<T>(judge: Judge, work: () => T): T {
    const outer = this.#judge;
    this.#judge = judge;
    try {
      return work();
    } finally {
      this.#judge = outer;
    }
  }

  /** It is apart from `during`, because on Node 22 its first use slows every promise down. */
  duringAsync<T>(judge: Judge, work: () => T): T {
    return this.#asyncJudge.run(judge, work);
  }

  #roleOfChild(): string | undefined {
    const { scope } = this.probe;
    if (scope === Role.crawl) return scope;
    const isBetweenTests = scope === SHARED_SCOPE || scope === SUITE_SCOPE;
    if (!isBetweenTests || !this.origin().caller.includes('/node_modules/jest-worker/')) return undefined;
    return this.isReporting ? Role.coverage : Role.tests;
  }

  #route(kind: EventKind, value: string): string | undefined {
    const { scope } = this.probe;
    // Jest's instrumented code holds the checkout's path, but the coverage that it gathers does not rest on that.
    if (kind === 'location' || value.includes(`/${CACHE_DIRECTORY}`)) return undefined;
    const isPackageLoad = kind === 'module' && isInstalled(value);
    // The crawl meets every file. The driver reports what Jest takes from it.
    if (scope === Role.crawl)
      return isPackageLoad || (kind === 'read' && value.endsWith('/package.json')) ? SHARED_SCOPE : undefined;
    if (kind === 'variable' && LAUNCH_VARIABLES.test(value) && HINTING.test(this.origin().caller)) return undefined;
    // A sandbox reports the reads of its own copy.
    if (kind === 'variable' && value !== '*') return this.common;
    if (this.#isPopular(kind, value, scope)) return SHARED_SCOPE;
    const { judge } = this;
    // A transformer that makes an error has Jest map its stack, which reads the test file. No callers show then.
    if (judge && (isInstalled(value) || this.probe.callers().length > 0)) return judge(kind, value);
    if (scope === SUITE_SCOPE) return isPackageLoad ? this.common : scope;
    return this.#routeByCaller(kind, value, scope);
  }

  /** Each sandbox loads hundreds of Jest's own modules. Sharing what a second test file needs spares most of the work. */
  #isPopular(kind: EventKind, value: string, scope: string): boolean {
    if (!scope.startsWith(TEST_SCOPE) || !LOOKS.has(kind) || !isInstalled(value)) return false;
    if (!this.#firstScopes.has(value)) this.#firstScopes.set(value, scope);
    return this.#firstScopes.get(value) !== scope;
  }

  /** The host may keep what it reads for the next test file, so that is shared. */
  #routeByCaller(kind: EventKind, value: string, scope: string): string | undefined {
    if (scope === SHARED_SCOPE && kind !== 'stat' && kind !== 'exists') return scope;
    const { caller, isLoading } = this.origin();
    if (isLoading && kind !== 'unknown') return SHARED_SCOPE;
    // The driver reports the resolutions that these are steps of.
    if (caller.includes('/node_modules/jest-resolve/') && (kind === 'stat' || kind === 'exists')) return undefined;
    if (isLoading && value.endsWith('.node')) this.addons.add(value);
    if (!isHostModule(caller) || PER_TEST_FILE.test(caller)) return scope;
    // jsdom connects on behalf of a test.
    return kind === 'connect' && isInstalled(caller) ? scope : SHARED_SCOPE;
  }
}
