import fs from 'node:fs';
import path from 'node:path';

import { statAt } from '../../lib/fs/lenient.ts';
import { packageRoot } from '../../model/build.ts';
import {
  PROBE_FILE,
  type ProbeEvent,
  type ProbeSettings,
  type ReusableUnit,
  SHARED_SCOPE,
} from '../../model/observation.ts';
import { type LogContext, LogReader, type Observation } from './log.ts';
import { isSeenByProbe, probeVariables, type ProcessStart } from './programs.ts';

/** Watches the commands of one check. */
export class Observer {
  readonly isComplete: boolean;
  readonly #context: LogContext;
  readonly #log: string;
  readonly #reusable: string;
  readonly #reader: LogReader;
  #commands = 0;

  /** `directory` is an empty one of our own. */
  constructor(context: LogContext, directory: string, reusable: Iterable<ReusableUnit>) {
    this.isComplete = context.isComplete;
    this.#context = context;
    this.#log = path.join(directory, 'events');
    this.#reusable = path.join(directory, 'reusable');
    for (const name of [PROBE_FILE, 'vitest-driver.js', 'vitest-shard-driver.js', 'jest-driver.cjs'])
      this.ignore(path.join(packageRoot(), 'dist', name));
    this.#reader = new LogReader(context);
    fs.writeFileSync(this.#log, '');
    const descriptor = fs.openSync(this.#reusable, 'w');
    for (const unit of reusable) fs.appendFileSync(descriptor, `${JSON.stringify(unit)}\n`);
    fs.closeSync(descriptor);
  }

  /** Returns the variables that put a command under the probe. One that the probe cannot follow gets none. */
  variablesFor(
    command: ProcessStart,
    { driver, memo, allowsBundling }: Pick<ProbeSettings, 'driver' | 'allowsBundling' | 'memo'>,
  ): Record<string, string> {
    const add = (...[kind, value]: [ProbeEvent[1], string]): void => this.#reader.add([SHARED_SCOPE, kind, value]);
    const name = path.basename(command.words[0] ?? '');
    if (!isSeenByProbe(command, add)) {
      add('unknown', `runs ${name}, which the cache cannot see into`);
      return {};
    }
    const child = `${name} ${(this.#commands += 1)}`;
    add('spawn', child);
    const settings = {
      log: this.#log,
      top: this.#context.top,
      scope: SHARED_SCOPE,
      child,
      opensOnly: !this.isComplete,
      reusable: this.#reusable,
      driver,
      memo,
      unwatched: [],
      allowsBundling,
    };
    return probeVariables(command.env, path.join(packageRoot(), 'dist', PROBE_FILE), settings);
  }

  dependsOn(file: string): void {
    const stats = statAt(file);
    this.#reader.addDependency(file, stats ? (stats.isDirectory() ? 'listing' : 'read') : 'absent');
  }

  neverReplay(reason: string): void {
    this.#reader.addUnknown(`cannot be replayed: ${reason}`);
  }

  /** Marks a directory as our own. */
  ignore(directory: string): void {
    this.#context.ownDirectories.add(directory);
  }

  async finish(): Promise<Observation> {
    if (this.#commands > 0) await this.#reader.addFile(this.#log);
    return this.#reader.finish();
  }
}
