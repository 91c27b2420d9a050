import fs from 'node:fs';

import type { EventKind, Probe, ProbeSettings } from '../../../model/observation.ts';

// A test may replace any of these, so they are taken before it runs.
const { openSync, writeSync, unlinkSync } = fs;
const { stringify } = JSON;

/** The calls of the probe, of a driver and of Node itself count too, and one read may pass through each twice. */
const STACK_DEPTH = 32;

/** These events count each time, and in order. */
const REPEATED = /^(create|overwrite|rewrite|remove|result)$/;

/** The drivers are beside the probe. A built-in function has no file. */
const isOurs = (file: string | null | undefined): boolean =>
  !file || file === __filename || /\/dist\/\w+-driver\.c?js$/.test(file);

export function callSites(): NodeJS.CallSite[] {
  // oxlint-disable-next-line typescript/unbound-method -- it is only put back
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  Reflect.set(Error, 'prepareStackTrace', (_: Error, sites: NodeJS.CallSite[]) => sites);
  Reflect.set(Error, 'stackTraceLimit', STACK_DEPTH);
  Error.captureStackTrace(holder);
  const { stack } = holder;
  Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
  Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  return Array.isArray(stack) ? stack.filter((site) => !isOurs(site.getFileName())) : [];
}

/** Writes each event at once, because a test runner may kill the process without warning. */
export class EventRecorder implements Omit<Probe, 'watchVariables'> {
  readonly settings: ProbeSettings;
  scope: string;
  route?: Probe['route'];
  childScope?: Probe['childScope'];
  allowsBundling: boolean;
  /** No hook reports imports, so each read of a script counts as one. */
  findsModulesByReads = false;
  #isQuiet = false;
  #hasLostEvent = false;
  #descriptor: number | undefined;
  readonly #seen = new Set<string>();

  constructor(settings: ProbeSettings) {
    this.settings = settings;
    this.scope = settings.scope;
    this.allowsBundling = settings.allowsBundling ?? false;
  }

  get isQuiet(): boolean {
    return this.#isQuiet;
  }

  quietly<T>(work: () => T): T {
    const wasQuiet = this.#isQuiet;
    this.#isQuiet = true;
    try {
      return work();
    } finally {
      this.#isQuiet = wasQuiet;
    }
  }

  callers(): string[] {
    return callSites().map((site) => site.getFileName() ?? '');
  }

  /** Whether this is the first time that the scope meets `key`. It spares repeated work on one path. */
  isNew(key: string, scope: string = this.scope): boolean {
    return this.#seen.size < this.#seen.add(`${scope}\0${key}`).size;
  }

  isUnwatched(file: string | undefined): boolean {
    return this.settings.unwatched.some((directory) => file?.startsWith(directory));
  }

  scopeOf(kind: EventKind, value: string): string | undefined {
    if (this.isUnwatched(value)) return undefined;
    return this.route ? this.route(kind, value) : this.scope;
  }

  record(kind: EventKind, value: string, scope: string | undefined = this.scopeOf(kind, value)): void {
    if (scope === undefined || !(REPEATED.test(kind) || this.isNew(`${kind}\0${value}`, scope))) return;
    // A test that mocks the file system can make the first attempt fail too.
    if (this.#hasLostEvent) this.#giveUp();
    const line = `${stringify([scope, kind, value])}\n`;
    try {
      // Without `O_CREAT`, a log that was given up is not started again.
      this.#descriptor ??= openSync(this.settings.log, fs.constants.O_WRONLY | fs.constants.O_APPEND);
      if (writeSync(this.#descriptor, line) !== Buffer.byteLength(line)) this.#giveUp();
    } catch {
      this.#giveUp();
    }
  }

  /** Runs a part of the probe. A fault in it makes the run unknown, and never reaches the tool. */
  safely(work: () => void): void {
    if (this.#isQuiet) return;
    try {
      this.quietly(work);
    } catch (error) {
      this.record('unknown', `did something that could not be watched (${String(error)})`, this.scope);
    }
  }

  /** Calls `before` ahead of each call of a function, and `after` once it has returned. The function looks the same. */
  watch(owner: object, name: string, before: Hook | undefined, after?: Hook): void {
    const original: unknown = Reflect.get(owner, name);
    if (typeof original !== 'function') return;
    const call = (self: unknown, args: unknown[], run: () => unknown): unknown => {
      if (before) this.safely(() => before(args, self, undefined));
      const result = run();
      if (after) this.safely(() => after(args, self, result));
      return result;
    };
    const watched: unknown = new Proxy(original, {
      apply: (target, self, args) => call(self, args, () => Reflect.apply(target, self, args)),
      construct: (target, args, newTarget) =>
        Object(
          call(undefined, args, () => Reflect.construct(target, args, newTarget === watched ? target : newTarget)),
        ),
    });
    Reflect.set(owner, name, watched);
  }

  /** A log that lacks an event would prove too much, and a missing one proves nothing. */
  #giveUp(): void {
    this.#hasLostEvent = true;
    try {
      unlinkSync(this.settings.log);
    } catch {
      // Another process removed it first.
    }
  }
}

/** It may change `args`. */
export type Hook = (args: unknown[], self: unknown, result: unknown) => void;
