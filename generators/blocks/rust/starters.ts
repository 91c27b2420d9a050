import type { Block, BlockFile, Contributions } from '../../model.ts';
import { MISE_VERSIONS } from '../mise/versions.ts';
import { crateName } from './names.ts';

export const LIBRARY_CRATE = 'crates/slug';
export const BINARY_CRATE = 'crates/cli';

/** The manifest of a workspace's member. `uses` are keys of `[workspace.dependencies]`. */
function memberManifest(directory: string, name: string, uses: readonly string[] = []): BlockFile {
  return {
    from: 'templates/rust/member.toml.hbs',
    to: `${directory}/Cargo.toml`,
    values: { package: name, uses },
    starter: true,
  };
}

function project(
  libraryName: string,
  library: string,
  binary: string,
  manifests: readonly BlockFile[],
): Partial<Contributions> {
  const values = { libraryCrate: crateName(libraryName) };
  return {
    files: [
      ...manifests,
      { from: 'templates/rust/slug', to: library, values, starter: true },
      { from: 'templates/rust/cli', to: binary, values, starter: true },
    ],
    // The components are named because rustup's minimal profile, which GitHub Actions uses, installs neither.
    mise: { tools: { rust: { version: MISE_VERSIONS.rust, components: 'clippy,rustfmt' } } },
    ignore: ['/target/'],
  };
}

export const crateStarter: Block = {
  provide: ({ name }) => project(name, '.', '.', [{ from: 'templates/rust/crate', starter: true }]),
};

export const cratesStarter: Block = {
  provide: ({ name }) => ({
    ...project(`${name}-slug`, LIBRARY_CRATE, BINARY_CRATE, [
      { from: 'templates/rust/workspace', starter: true },
      memberManifest(LIBRARY_CRATE, `${name}-slug`),
      memberManifest(BINARY_CRATE, name, [`${name}-slug`]),
    ]),
    agents: [
      'Each directory in `crates/` is a crate. Declare a dependency in the root `Cargo.toml`, and inherit it with `workspace = true`.',
    ],
  }),
};
