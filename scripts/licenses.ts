import fs from 'node:fs';
import path from 'node:path';

import { stringAt, valueAt } from '../src/lib/unknown.ts';
import { readPackageJson } from '../src/project/package-json.ts';

function noticeOf(directory: string): string {
  const manifest = readPackageJson(directory)?.raw;
  const file = fs.readdirSync(directory).find((name) => /^(licen[cs]e|copying)/i.test(name));
  const title = `${stringAt(manifest, 'name')} ${stringAt(manifest, 'version')} (${stringAt(manifest, 'license') ?? 'see below'})`;
  return `${title}\n\n${file ? fs.readFileSync(path.join(directory, file), 'utf8').trim() : ''}\n`;
}

/** The licence of every package that has code in the bundle, given esbuild's metafile. */
export function thirdPartyLicenses(metafile: unknown): string {
  const inputs = Object.keys(Object(valueAt(metafile, 'inputs')));
  const directories = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  return [...new Set([...directories].map(noticeOf))].toSorted().join(`\n${'-'.repeat(80)}\n\n`);
}
