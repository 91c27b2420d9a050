import { createHash } from 'node:crypto';
import fs from 'node:fs';

import { globbySync } from 'globby';

import manifest from '../package.json' with { type: 'json' };
import { readJsonc } from '../src/lib/formats/json.ts';
import { FILE_LIST, PACKED_DIR, packRuntime } from '../src/scaffold/runtime.ts';
import { thirdPartyLicenses } from './licenses.ts';

const SOURCES = [
  'src',
  'generators',
  'templates',
  'rules',
  'plugin',
  'plop',
  'CHANGELOG.md',
  'LICENSE',
  'scripts',
  'package.json',
  'package-lock.json',
  'ts*.{ts,json}',
];
const METAFILE = 'dist/metafile-esm.json';
const BUILD_ID_FILE = 'dist/build-id';

function hashSources(): string {
  const hash = createHash('sha256');
  for (const file of globbySync(SOURCES, { dot: true }).toSorted())
    hash.update(`${file}\0`).update(fs.readFileSync(file));
  return hash.digest('hex').slice(0, 16);
}

/** What `init` vendors. It is listed here because package managers add files to an installed package. */
function listRuntimeFiles(): void {
  const files = globbySync([...manifest.files, 'package.json', 'LICENSE'], { dot: true });
  fs.writeFileSync(FILE_LIST, `${[...files, FILE_LIST, BUILD_ID_FILE].toSorted().join('\n')}\n`);
}

const buildId = hashSources();
// Tests run the bundle while `npm pack` asks for a build, so one that is up to date is left alone.
if (!fs.existsSync(BUILD_ID_FILE) || fs.readFileSync(BUILD_ID_FILE, 'utf8') !== buildId) {
  const { build } = await import('tsup');
  await build({ config: 'tsup.config.ts' });
  await build((await import('./reminder-bundle.ts')).REMINDER_BUNDLE);
  await build((await import('./protect-bundle.ts')).PROTECT_BUNDLE);
  for (const bundle of (await import('./probe-bundles.ts')).PROBE_BUNDLES) await build(bundle);
  fs.writeFileSync('dist/THIRD-PARTY-LICENSES', thirdPartyLicenses(readJsonc(METAFILE)));
  (await import('./warm-chunks.ts')).warmChunks(JSON.parse(fs.readFileSync(METAFILE, 'utf8')));
  fs.rmSync(METAFILE);
  (await import('./schemas.ts')).writeSchemas();
  (await import('./declarations.ts')).writeDeclarations();
  listRuntimeFiles();
  fs.writeFileSync(BUILD_ID_FILE, buildId);
  const [name, bytes] = packRuntime();
  fs.mkdirSync(PACKED_DIR, { recursive: true });
  fs.writeFileSync(`${PACKED_DIR}/${name}`, bytes);
}
