import type { Pack } from '../pack.ts';

export const repoPack: Pack = {
  name: 'repo',
  markers: [],
  extensions: [],
  // Several tools leave out what this file lists.
  guard: { search: { files: ['.ignore'] } },
};
