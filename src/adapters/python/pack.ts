import type { Pack } from '../adapter.ts';

export const pythonPack: Pack = {
  name: 'python',
  markers: ['pyproject.toml', 'setup.cfg', 'setup.py'],
  extensions: ['.py', '.pyi'],
  adapters: [],
};
