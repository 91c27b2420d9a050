import { relativePath } from '../../lib/fs/paths.ts';
import type { Pack } from '../pack.ts';

export const rustPack: Pack = {
  name: 'rust',
  markers: ['Cargo.toml'],
  extensions: ['.rs'],
  guard: {
    cargo: {
      sections: {
        'Cargo.toml':
          /^(?=(workspace\.)?(lints\.|members|default-members)|workspace\.exclude|\w+\.metadata\.cargo-machete|(lib|bin|test)\b.*\.(doc)?test$|package\.autotests)/,
      },
      standalone: true,
      // "warn" is how Cargo turns a lint on.
      unnamedRules: 'warn',
    },
  },
  suppressions: { attribute: /\b(coverage\s*\(\s*off)/ },
  installs: ({ root, cwd }) => [
    { tool: 'cargo', directory: relativePath(root, cwd), commands: ['cargo fetch'], leaves: ['target/'] },
  ],
};
