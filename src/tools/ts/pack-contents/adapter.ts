import path from 'node:path';

import { matcher, pathMatcher } from '../../../lib/fs/globs.ts';
import { valueAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import { OUT_DIR, RUNTIME_DIR } from '../../../model/names.ts';
import type { AdapterDefinition, RunContext } from '../../adapter.ts';
import { builtIn } from '../../shared/built-in.ts';
import { binsOf, entryPointsOf, publishedManifest, requireLibraries, starsIn } from '../shared/libraries.ts';
import { PACKS_TARBALL, runtimeDependencies, type Unpacked, unpackTarball } from '../shared/tarball.ts';

const UNWANTED = [
  {
    rule: 'secret-file',
    what: 'may hold a secret',
    matches: matcher([
      '**/{.env,.env.!(example|sample|template),.npmrc,.netrc,id_rsa,id_ecdsa,id_ed25519}',
      '**/*.{key,p12,pfx}',
    ]),
  },
  {
    rule: 'test-file',
    what: 'is a test',
    matches: matcher(['**/__{tests,snapshots}__/**', '**/*.{test,spec}.{,d.}{,c,m}{js,ts,jsx,tsx}']),
  },
  {
    rule: 'tool-output',
    what: "is a tool's output or state",
    matches: matcher([
      `{${OUT_DIR},${RUNTIME_DIR},coverage,.stryker-tmp,.turbo}/**`,
      '**/*.{tsbuildinfo,log}',
      '*.tgz',
    ]),
  },
];

type TarballFault = Pick<Finding, 'rule' | 'message'>;

function missingEntries({ manifest, files }: Unpacked): TarballFault[] {
  const shipped = new Set(files);
  // Fields such as `main` may leave out an extension, but `exports` may not.
  const endings = valueAt(manifest, 'exports') === undefined ? ['', '.js', '.d.ts', '/index.js', '/index.d.ts'] : [''];
  const isShipped = (file: string): boolean =>
    file.includes('*') || file.endsWith('/')
      ? starsIn(file, files).length > 0
      : endings.some((ending) => shipped.has(path.posix.normalize(file + ending)));
  const named = [
    ...entryPointsOf(manifest).flatMap(({ targets }) => targets.map(({ file }) => file)),
    ...binsOf(manifest),
  ];
  return [...new Set(named)]
    .filter((file) => !isShipped(file))
    .map((file) => ({
      rule: 'missing-entry',
      message: `${file} is an entry point, but is not in the tarball. Build first, or add it to "files"`,
    }));
}

function localDependencies({ manifest }: Unpacked): TarballFault[] {
  return runtimeDependencies(manifest)
    .filter(([, range]) => /^(workspace|catalog|file|link|portal):/.test(String(range)))
    .map(([name, range]) => ({
      rule: 'local-dependency',
      message: `${name} is published as "${String(range)}", which no user can install`,
    }));
}

/** The arguments are globs of files that are meant to ship. */
async function find(context: RunContext): Promise<Finding[]> {
  const isAllowed = pathMatcher(context.args);
  const findings: Finding[] = [];
  for (const [index, { directory }] of requireLibraries(context).entries()) {
    const unpacked = await unpackTarball(context, directory, path.join(context.scratchDir, String(index)));
    const unwanted = unpacked.files
      .filter((file) => !isAllowed(file) && !file.startsWith('node_modules/'))
      .flatMap((file): TarballFault[] => {
        const kind = UNWANTED.find(({ matches }) => matches(file));
        return kind
          ? [{ rule: kind.rule, message: `${file} ${kind.what}, and is in the tarball. Leave it out of "files"` }]
          : [];
      });
    const location = { file: path.posix.join(directory, 'package.json'), line: null, gates: true };
    findings.push(
      ...[...missingEntries(unpacked), ...localDependencies(unpacked), ...unwanted].map((fault) => ({
        ...location,
        ...fault,
      })),
    );
  }
  return findings;
}

export const packContentsAdapter: AdapterDefinition = {
  ...PACKS_TARBALL,
  ...builtIn(find),
  slot: 'pack',
  description: 'Tarball contents',
  detect: { when: publishedManifest },
  baseline: true,
};
