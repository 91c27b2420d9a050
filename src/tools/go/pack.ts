import { relativePath } from '../../lib/fs/paths.ts';
import { directivesIn } from '../../toolchain/go-modules.ts';
import type { Pack } from '../pack.ts';

export const goPack: Pack = {
  name: 'go',
  markers: ['go.mod', 'go.work'],
  extensions: ['.go'],
  guard: {
    go: {
      files: ['go.work'],
      parsers: { 'go.work': (text) => ({ members: directivesIn(text, 'use').flat() }) },
      standalone: true,
    },
  },
  installs: ({ root, cwd }) => [{ tool: 'go', directory: relativePath(root, cwd), commands: ['go mod download'] }],
};
