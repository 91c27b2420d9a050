import { isRecord } from '../unknown.ts';
import { readBytes, writeAtomic } from './files.ts';

export interface StateFileOptions {
  readonly path: string;
  /** A file that was written with another version reads as absent. A cache key serves as well as a format number. */
  readonly version: string | number;
  /** Checks enough of the stored fields to tell a damaged file from one that `write` made. */
  readonly isIntact: (stored: Readonly<Record<string, unknown>>) => boolean;
}

/** A JSON file in which a program keeps state between runs, and which it can do without. */
export class StateFile<State extends object> {
  readonly #options: StateFileOptions;

  constructor(options: StateFileOptions) {
    this.#options = options;
  }

  get path(): string {
    return this.#options.path;
  }

  /** Returns `undefined` when the file is missing, unreadable, damaged or of another version. */
  read(): State | undefined {
    try {
      const stored: unknown = JSON.parse(readBytes(this.path)?.toString() ?? 'null');
      return this.#isState(stored) ? stored : undefined;
    } catch {
      return undefined;
    }
  }

  /** Replaces the file atomically, and throws if it cannot. */
  write(state: State): void {
    writeAtomic(this.path, JSON.stringify({ version: this.#options.version, ...state }));
  }

  #isState(stored: unknown): stored is State {
    return isRecord(stored) && stored['version'] === this.#options.version && this.#options.isIntact(stored);
  }
}
