import type { Pack } from '../adapter.ts';
import { basedpyright } from './basedpyright.ts';
import { mypy } from './mypy.ts';
import { pytest } from './pytest.ts';
import { ruffFormat, ruffLint } from './ruff.ts';

export const pythonPack: Pack = {
  name: 'python',
  markers: ['pyproject.toml', 'setup.cfg', 'setup.py'],
  extensions: ['.py', '.pyi'],
  adapters: [mypy, basedpyright, ruffFormat, ruffLint, pytest],
};
