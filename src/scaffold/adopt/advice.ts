import path from 'node:path';

import { readText } from '../../lib/fs/files.ts';
import { matcher } from '../../lib/fs/globs.ts';
import { valueAt } from '../../lib/unknown.ts';
import { OUT_DIR, RUNTIME_DIR } from '../../model/names.ts';
import { readPackageJson } from '../../project/package-json.ts';
import { readBiomeConfig } from '../../tools/formatter-style.ts';
import type { Repository } from './layout.ts';

// What adoption leaves to the maintainers, since it never edits a tool's config.

const isDockerfile = matcher(['**/{Dockerfile,Containerfile}{,.*}', '**/*.{Dockerfile,dockerfile}']);
const COPIES_MANIFEST =
  /^\s*(COPY|ADD|RUN --mount=)[^\n]*(\bpackage[\w*.-]*\.json|\bpackage\*|pnpm-lock\.yaml|yarn\.lock)/im;

function forDocker({ root, files }: Repository): string[] {
  const needsRuntime = (file: string): boolean => {
    const text = readText(path.join(root, file)) ?? '';
    return COPIES_MANIFEST.test(text) && !text.includes(RUNTIME_DIR);
  };
  return files
    .filter((file) => isDockerfile(file) && needsRuntime(file))
    .map(
      (file) =>
        `${file} installs from package.json, which now names a file in ${RUNTIME_DIR}/. Add "COPY ${RUNTIME_DIR} ${RUNTIME_DIR}" above the install.`,
    );
}

function forBiome({ root }: Repository): string[] {
  const config = readBiomeConfig(root);
  const isFirst = /^\D*1\./.test(readPackageJson(root)?.dependencies['@biomejs/biome'] ?? '');
  return config && isFirst && valueAt(config, 'vcs', 'useIgnoreFile') !== true
    ? [
        `Biome 1 does not read .gitignore here. Add "${OUT_DIR}" to its files.ignore, or your own runs will read checkride's results.`,
      ]
    : [];
}

function forCargo({ root }: Repository): string[] {
  const manifest = readText(path.join(root, 'Cargo.toml')) ?? '';
  const isPublished =
    /^\[package\]/m.test(manifest) && !/^(include\s*=|publish\s*=\s*false)|\.checkride/m.test(manifest);
  return isPublished ? [`If you publish this crate, add "${RUNTIME_DIR}" to package.exclude in Cargo.toml.`] : [];
}

/** `dependsOnTarball` is whether `package.json` gets the vendored runtime as a dependency. */
export function adviceFor(repository: Repository, dependsOnTarball: boolean): string[] {
  return [...(dependsOnTarball ? forDocker(repository) : []), ...forBiome(repository), ...forCargo(repository)];
}
