import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';

import { entriesOf, statAt } from '../../lib/fs/lenient.ts';
import { type ProbeEvent, SHARED_SCOPE, SUITE_SCOPE, type UnitResult } from '../../model/observation.ts';
import { type Checkout, InputKind, isBelow, portableName } from '../fingerprint/inputs.ts';
import { emptyFootprint, type Footprint, InputNamer, mergeInto, NO_INPUT } from './footprint.ts';

export interface ObservedUnit extends Omit<UnitResult, 'file'> {
  readonly footprint: Footprint;
}

/** What a check did, from the probe's log and its adapter's word. Test files are named from the project root. */
export interface Observation {
  readonly startedAt: number;
  readonly shared: Footprint;
  readonly suite: Footprint;
  readonly units: ReadonlyMap<string, ObservedUnit>;
  readonly reused: readonly string[];
  /** How many test files ran that are not among the units. */
  readonly doubted: number;
  /** The files that it wrote only with the bytes that they had, from the project root. */
  readonly rewritten: readonly string[];
}

export interface LogContext extends Checkout {
  readonly startedAt: number;
  /** Our own directories, which hold no input. */
  readonly ownDirectories: Set<string>;
  /** Whether the probe was to see everything. Otherwise only what the tool loaded from outside the project counts. */
  readonly isComplete: boolean;
}

/** Reads events in the order in which they happened, which tells a unit's own files from its inputs. */
export class LogReader {
  readonly #context: LogContext;
  readonly #namer: InputNamer;
  readonly #scopes = new Map<string, Footprint>();
  readonly #results = new Map<string, UnitResult>();
  readonly #reused: string[] = [];
  readonly #writes = new Map<string, boolean>();
  /** The paths that each scope made or replaced, with all that is below them. */
  readonly #own = new Map<string, Set<string>>();
  readonly #servers = new Map<string, Set<string>>();
  readonly #children = new Map<string, string>();
  readonly #started = new Set<string>();
  #doubted = 0;

  constructor(context: LogContext) {
    this.#context = context;
    this.#namer = new InputNamer(context);
  }

  async addFile(log: string): Promise<void> {
    try {
      const lines = createInterface({ input: fs.createReadStream(log), crlfDelay: Infinity });
      for await (const line of lines) this.add(JSON.parse(line));
    } catch {
      this.addUnknown('could not be watched');
    }
  }

  add([scope, kind, value]: ProbeEvent): void {
    const footprint = this.#footprintOf(scope);
    const isOurs = (): boolean =>
      NO_INPUT.test(value) || [...this.#context.ownDirectories].some((each) => isBelow(each, value));
    if (kind === 'result') this.#addResult(JSON.parse(value));
    else if (kind === 'reused') this.#reused.push(portableName(this.#context, value));
    else if (kind === 'doubted') this.#doubted += 1;
    else if (kind === 'spawn') this.#children.set(value, scope);
    else if (kind === 'start') this.#started.add(value);
    else if (kind === 'location') footprint.isPinned = true;
    else if (kind === 'unknown') footprint.unknown ??= this.#context.isComplete ? value : undefined;
    // Vite's virtual modules have a NUL in their names, which no file can.
    else if (isOurs() || value.includes('\0')) return;
    else if (kind === 'listen') this.#servers.set(value, (this.#servers.get(value) ?? new Set<string>()).add(scope));
    else if (kind === 'connect') {
      const servers = this.#servers.get(value);
      if (!servers?.has(scope) && !servers?.has(SHARED_SCOPE))
        footprint.unknown ??= `connected to ${/^\d+$/.test(value) ? `port ${value}` : value}`;
    } else if (/^(create|overwrite|rewrite|remove)$/.test(kind)) this.#addWrite(scope, value, kind === 'rewrite');
    else if (value.startsWith('/proc/')) footprint.unknown ??= 'looked at other processes';
    else if (!this.#isOwn(scope, value)) this.#addRead(footprint, [scope, kind, value]);
  }

  /** Records a path that the adapter knows its tool to depend on. */
  addDependency(file: string, seen: 'read' | 'listing' | 'absent'): void {
    const { inputs } = this.#footprintOf(SHARED_SCOPE);
    for (const [input, how] of this.#namer.inputsOf(seen, file)) if (!inputs.has(input)) inputs.set(input, how);
  }

  addUnknown(reason: string): void {
    this.#footprintOf(SHARED_SCOPE).unknown ??= reason;
  }

  finish(): Observation {
    for (const [child, scope] of this.#children) {
      if (!this.#started.has(child) && this.#context.isComplete)
        this.#footprintOf(scope).unknown ??= `started ${child.replace(/ [\d.]+$/, '')}, which could not be watched`;
    }
    for (const [scope, footprint] of this.#scopes) this.#addOutputs(scope, footprint);
    const [shared, suite] = [this.#take(SHARED_SCOPE), this.#take(SUITE_SCOPE)];
    const units = this.#gatherUnits(shared);
    const rewritten = [...this.#writes].flatMap(([file, isSame]) => (isSame ? portableName(this.#context, file) : []));
    const { startedAt } = this.#context;
    return { startedAt, shared, suite, units, reused: this.#reused, doubted: this.#doubted, rewritten };
  }

  #footprintOf(scope: string): Footprint {
    const footprint = this.#scopes.get(scope) ?? emptyFootprint();
    this.#scopes.set(scope, footprint);
    return footprint;
  }

  #take(scope: string): Footprint {
    const footprint = this.#footprintOf(scope);
    this.#scopes.delete(scope);
    return footprint;
  }

  #addResult(result: UnitResult): void {
    this.#results.set(portableName(this.#context, result.file), result);
  }

  #addRead({ inputs }: Footprint, [, kind, value]: ProbeEvent): void {
    if (!this.#context.isComplete) {
      const isInstalled = value.includes('/node_modules/');
      const isLoaded = kind === 'read' || kind === 'module';
      if (isInstalled ? !isLoaded : isBelow(this.#context.top, value) || !(isLoaded || kind === 'absent')) return;
    }
    for (const [input, seen] of this.#namer.inputsOf(kind, value)) if (!inputs.has(input)) inputs.set(input, seen);
  }

  #addWrite(scope: string, file: string, isSame: boolean): void {
    this.#writes.set(file, isSame && (this.#writes.get(file) ?? true));
    this.#own.set(scope, (this.#own.get(scope) ?? new Set<string>()).add(file));
    if (this.#context.isComplete) this.#footprintOf(scope).written.add(file);
  }

  #isOwn(scope: string, file: string): boolean {
    const owners = [scope, SHARED_SCOPE, SUITE_SCOPE].flatMap((each) => this.#own.get(each) ?? []);
    for (let end = file.length; end > 0 && owners.length > 0; end = file.lastIndexOf('/', end - 1)) {
      const above = file.slice(0, end);
      if (owners.some((own) => own.has(above))) return true;
    }
    return false;
  }

  #addOutputs(scope: string, { inputs, written }: Footprint): void {
    for (const [input, seen] of inputs) {
      // It made sure that a temporary path was free, used it, and cleared it away.
      const file = input.slice(1);
      if (seen === 'absent' && file.startsWith('/') && this.#isOwn(scope, file) && !statAt(file)) inputs.delete(input);
    }
    for (const file of written) {
      for (const input of this.#namer.outputsOf(file)) {
        if (!inputs.has(input)) inputs.set(input, 'output');
        // A set's iterator also visits what is added on the way.
        if (input[0] === InputKind.listing) for (const { name } of entriesOf(file)) written.add(path.join(file, name));
      }
    }
  }

  /** Gives each scope to the test files that it belongs to, and the rest to `shared`. */
  #gatherUnits(shared: Footprint): Map<string, ObservedUnit> {
    const footprints = new Map<string, Footprint>();
    const unowned = new Set(this.#scopes.values());
    const modulesOf = ({ inputs }: Footprint): string[] =>
      [...inputs.keys()].flatMap((input) => (input[0] === InputKind.module ? input.slice(1) : []));
    const ofModules = new Map(
      [...this.#scopes].flatMap(([scope, each]) =>
        scope.startsWith('/') ? [[portableName(this.#context, scope), each]] : [],
      ),
    );
    for (const [scope, footprint] of this.#scopes) {
      const modules = scope.startsWith('/') ? [] : modulesOf(footprint);
      const parts = [footprint, ...modules.flatMap((module) => ofModules.get(module) ?? [])];
      for (const name of modules.filter((module) => this.#results.has(module))) {
        footprints.set(name, parts.reduce(mergeInto, footprints.get(name) ?? emptyFootprint()));
        for (const part of parts) unowned.delete(part);
      }
    }
    for (const footprint of unowned) mergeInto(shared, footprint);
    const unseen = (): Footprint => ({ ...emptyFootprint(), unknown: 'ran where it could not be watched' });
    return new Map(
      [...this.#results].map(([name, { passed, tests, data }]) => [
        name,
        { passed, tests, data, footprint: footprints.get(name) ?? unseen() },
      ]),
    );
  }
}
