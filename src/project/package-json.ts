import path from 'node:path';

import { parseJsonc } from '../lib/formats/json.ts';
import { DISK, type FileSource } from '../lib/fs/file-source.ts';
import { isRecord, valueAt } from '../lib/unknown.ts';

export interface PackageJson {
  /** The whole document. */
  readonly raw: unknown;
  readonly scripts: Readonly<Record<string, string>>;
  /** Regular, dev and optional dependencies together. */
  readonly dependencies: Readonly<Record<string, string>>;
}

function stringTable(value: unknown): Record<string, string> {
  const entries = isRecord(value) ? Object.entries(value) : [];
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}

export function packageJsonOf(raw: unknown): PackageJson {
  const tables = ['optionalDependencies', 'dependencies', 'devDependencies'].map((key) =>
    stringTable(valueAt(raw, key)),
  );
  return {
    raw,
    scripts: stringTable(valueAt(raw, 'scripts')),
    dependencies: Object.fromEntries(tables.flatMap((table) => Object.entries(table))),
  };
}

/** `undefined` when the directory has no `package.json`. */
export function readPackageJson(directory: string, source: FileSource = DISK): PackageJson | undefined {
  const file = path.join(directory, 'package.json');
  const text = source.readText(file);
  return text === undefined ? undefined : packageJsonOf(parseJsonc(text, file));
}

/** Whether a `test` script runs no tests of its own: it is empty, is `npm init`'s placeholder, or starts checkride. */
export function isNoTest(script: string): boolean {
  return /^\s*$|^echo "Error: no test specified"|(^|[\s/])checkride(\s|$)/.test(script);
}
