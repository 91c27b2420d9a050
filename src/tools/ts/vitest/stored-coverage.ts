import fs from 'node:fs';
import path from 'node:path';

import type { Vitest } from 'vitest/node';

import { stringAt, stringsIn, valueAt } from '../../../lib/unknown.ts';
import { type GlobSearch, type Probe, SUITE_SCOPE } from '../../../model/observation.ts';
import { fromPortable, toPortable, wrapMethod } from '../shared/driver-support.ts';
import { rememberConversions } from './converted-coverage.ts';

/** What a worker sends when it has run a test file. From version 5, `coverage` is the path of a file that holds it. */
interface SuiteRun {
  readonly coverage?: unknown;
  readonly projectName?: string;
  /** From the project's root. */
  readonly testFiles: readonly string[];
}

/** Keeps each test file's raw coverage, and gives it back to vitest, which then merges and judges it as in a whole run. */
export class StoredCoverage {
  readonly isSupported: boolean;
  readonly #probe: Probe;
  readonly #provider: object | undefined;
  readonly #runs = new Map<string, string[]>();
  /** The URLs of the scripts that this run's test files loaded. */
  readonly #justRun = new Set<string | undefined>();
  #send: ((run: SuiteRun) => unknown) | undefined;
  #replayed = 0;

  constructor(probe: Probe, vitest: Vitest, onReporting: () => void) {
    const provider: object | undefined = Reflect.get(vitest, 'coverageProvider') ?? undefined;
    this.#probe = probe;
    this.#provider = provider;
    this.isSupported = provider
      ? /^(v8|istanbul)$/.test(stringAt(provider, 'name') ?? '')
      : !vitest.config.coverage.enabled;
    if (!provider) return;
    this.#send = Reflect.get(provider, 'onAfterSuiteRun').bind(provider);
    wrapMethod(provider, 'onAfterSuiteRun', (original: (run: SuiteRun) => unknown, run) => {
      this.#keep(
        run,
        vitest.projects.find(({ name }) => name === (run.projectName ?? ''))?.config.root ?? vitest.config.root,
      );
      return original(run);
    });
    const { memo } = probe.settings;
    // Before version 4, each conversion goes through every module that Vite has compiled.
    if (memo !== undefined && Number.parseInt(vitest.version) >= 4 && stringAt(provider, 'name') === 'v8')
      rememberConversions(probe, provider, memo, (url) => this.#justRun.has(url));
    wrapMethod(provider, 'generateCoverage', (original: (context: unknown) => unknown, context) => {
      onReporting();
      for (const search of this.#searches(vitest)) probe.record('glob', JSON.stringify(search), SUITE_SCOPE);
      return original(context);
    });
  }

  /** Returns `undefined` if the file's coverage should have arrived and has not. */
  dataOf(file: string): string | undefined {
    return this.#provider ? this.#runs.get(file)?.join('\n') : '';
  }

  replay(data: string): void {
    for (const line of data.split('\n').filter(Boolean)) {
      const { isInFile, ...run }: SuiteRun & { isInFile: boolean } = JSON.parse(fromPortable(this.#probe, line));
      const file = `${stringAt(this.#provider, 'coverageFilesDirectory')}/reused-${(this.#replayed += 1)}.json`;
      if (isInFile) this.#probe.quietly(() => fs.writeFileSync(file, JSON.stringify(run.coverage)));
      this.#send?.(isInFile ? { ...run, coverage: file } : run);
    }
  }

  /** A part of the suite cannot meet them. */
  dropThresholds(): void {
    Reflect.set(Object(valueAt(this.#provider, 'options')), 'thresholds', undefined);
  }

  #keep(run: SuiteRun, root: string): void {
    const { coverage: sent, testFiles } = run;
    if (!sent) return;
    const isInFile = typeof sent === 'string';
    const coverage: unknown = isInFile ? JSON.parse(this.#probe.quietly(() => fs.readFileSync(sent, 'utf8'))) : sent;
    for (const script of [valueAt(coverage, 'result')].flat()) this.#justRun.add(stringAt(script, 'url'));
    const line = toPortable(this.#probe, { ...run, coverage, isInFile });
    for (const file of testFiles.map((name) => path.resolve(root, name)))
      this.#runs.set(file, [...(this.#runs.get(file) ?? []), line]);
  }

  /** The searches for files that no test loaded. */
  #searches({ config, projects }: Vitest): GlobSearch[] {
    const options = valueAt(this.#provider, 'options');
    const extensions = stringsIn(valueAt(options, 'extension')).map((extension) => `**/*${extension}`);
    const given = stringsIn(valueAt(options, 'include'));
    const include =
      given.length > 0
        ? given.flatMap((glob) => [glob, path.posix.join(glob, '**')])
        : valueAt(options, 'all')
          ? extensions
          : [];
    const roots = new Set([config.root, ...projects.map((project) => project.config.root)]);
    // vitest 3 excludes virtual modules by a NUL. Our matcher would drop that character, and so exclude every file.
    const excluded = stringsIn(valueAt(options, 'exclude')).filter((glob) => !glob.includes('\0'));
    const exclude = [...excluded, '**/node_modules/**'];
    return include.length === 0 ? [] : [...roots].map((cwd) => ({ cwd, include, exclude }));
  }
}
