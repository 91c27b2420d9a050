import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

import type { Probe } from '../../../model/observation.ts';
import { fromPortable, toPortable } from '../shared/driver-support.ts';
import { guarded, memberAt, replaceMethod } from './host-modules.ts';

interface Script {
  readonly codeTransformResult?: { readonly sourceMapPath?: string | null };
  /** What was in that file, which lasts only for one run. */
  readonly sourceMap?: string | undefined;
}

/** The parts of a test file's result that the two providers fill. */
interface Covered {
  readonly coverage?: unknown;
  readonly v8Coverage?: readonly Script[] | undefined;
}

type OnTestResult = (test: { readonly path: string }, result: Covered, ...rest: unknown[]) => unknown;

/** Keeps each test file's raw coverage, and gives it back to Jest, which then merges and judges it as in a whole run. */
export class JestCoverage {
  /** A part of the suite cannot meet the thresholds. */
  isPartial = false;
  readonly #probe: Probe;
  readonly #runs = new Map<string, string[]>();
  #send: ((file: string, covered: Covered) => unknown) | undefined;

  constructor(probe: Probe) {
    this.#probe = probe;
  }

  get isCollecting(): boolean {
    return this.#send !== undefined;
  }

  patchReporters(exports: object): void {
    const prototype: { onTestResult: OnTestResult } = Object(memberAt(exports, 'CoverageReporter', 'prototype'));
    const { onTestResult } = prototype;
    replaceMethod(prototype, 'onRunStart', (start: (...args: unknown[]) => unknown, reporter, ...args) => {
      this.#send = (file, covered) => onTestResult.call(reporter, { path: file }, covered);
      return start(...args);
    });
    replaceMethod(prototype, 'onTestResult', (original: OnTestResult, _, test, result, ...rest) => {
      guarded(this.#probe, () => this.#keep(test.path, result));
      return original(test, result, ...rest);
    });
    replaceMethod(prototype, '_checkThreshold', (check: (map: unknown) => void, _, map) => {
      if (!this.isPartial) check(map);
    });
  }

  /** Has a line for each project that ran the file. It is `undefined` if the coverage should have arrived and has not. */
  linesOf(file: string): readonly string[] | undefined {
    return this.isCollecting ? this.#runs.get(file) : [];
  }

  /** `directory` is where the source maps may go. */
  replay(file: string, lines: readonly string[], directory: string): void {
    const restore = (script: Script): Script => {
      const { sourceMap, codeTransformResult } = script;
      if (sourceMap === undefined) return script;
      const sourceMapPath = path.join(directory, `${randomUUID()}.map`);
      this.#probe.quietly(() => fs.writeFileSync(sourceMapPath, sourceMap));
      return { ...script, sourceMap: undefined, codeTransformResult: { ...codeTransformResult, sourceMapPath } };
    };
    for (const line of lines) {
      const { coverage, v8Coverage }: Covered = JSON.parse(fromPortable(this.#probe, line));
      this.#send?.(file, { coverage, v8Coverage: v8Coverage?.map(restore) });
    }
  }

  #keep(file: string, { coverage, v8Coverage }: Covered): void {
    const withMap = (script: Script): Script => {
      const map = script.codeTransformResult?.sourceMapPath;
      return map && fs.existsSync(map) ? { ...script, sourceMap: fs.readFileSync(map, 'utf8') } : script;
    };
    const scripts = this.#probe.quietly(() => v8Coverage?.map(withMap));
    this.#runs.set(file, [...(this.#runs.get(file) ?? []), toPortable(this.#probe, { coverage, v8Coverage: scripts })]);
  }
}
