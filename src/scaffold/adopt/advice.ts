import path from 'node:path';

import { readText } from '../../lib/fs/files.ts';
import { matcher } from '../../lib/fs/globs.ts';
import { JS_LOCKFILES } from '../../model/lockfiles.ts';
import { RUNTIME_DIR } from '../../model/names.ts';
import { TOOLS } from '../../tools/registry.ts';
import type { Repository } from '../../discovery/projects.ts';

// Adoption leaves these configs alone, and tells the maintainers what to change themselves.

const isDockerfile = matcher(['**/{Dockerfile,Containerfile}{,.*}', '**/*.{Dockerfile,dockerfile}']);
const MANIFEST_NAMES = [String.raw`\bpackage[\w*.-]*\.json`, String.raw`\bpackage\*`, ...JS_LOCKFILES].join('|');
const COPIES_MANIFEST = new RegExp(String.raw`^\s*(COPY|ADD|RUN --mount=).*(${MANIFEST_NAMES})`, 'im');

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

function forCargo({ root }: Repository): string[] {
  const manifest = readText(path.join(root, 'Cargo.toml')) ?? '';
  const isPublished =
    /^\[package\]/m.test(manifest) && !/^(include\s*=|publish\s*=\s*false)|\.checkride/m.test(manifest);
  return isPublished ? [`If you publish this crate, add "${RUNTIME_DIR}" to package.exclude in Cargo.toml.`] : [];
}

/** `dependsOnTarball` is whether `package.json` gets the vendored runtime as a dependency. */
export function adviceFor(repository: Repository, dependsOnTarball: boolean): string[] {
  return [
    ...(dependsOnTarball ? forDocker(repository) : []),
    ...TOOLS.flatMap(({ adoption }) => adoption?.advice?.(repository.root) ?? []),
    ...forCargo(repository),
  ];
}
