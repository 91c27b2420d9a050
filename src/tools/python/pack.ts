import type { Pack } from '../pack.ts';
import { pythonInstall } from './ci-install.ts';

export const pythonPack: Pack = {
  name: 'python',
  markers: ['pyproject.toml', 'setup.cfg', 'setup.py'],
  extensions: ['.py', '.pyi'],
  installs: pythonInstall,
};
