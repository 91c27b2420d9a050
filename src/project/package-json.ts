import path from 'node:path';

import { readJsonc } from '../lib/formats/json.ts';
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
export function readPackageJson(directory: string): PackageJson | undefined {
  const raw = readJsonc(path.join(directory, 'package.json'));
  return raw === undefined ? undefined : packageJsonOf(raw);
}
