import type { Pack } from '../adapter.ts';
import { basedpyright } from './basedpyright/adapter.ts';
import { mypy } from './mypy/adapter.ts';
import { pytest } from './pytest/adapter.ts';
import { ruffFormat, ruffLint } from './ruff/adapter.ts';

export const pythonPack: Pack = {
  name: 'python',
  markers: ['pyproject.toml', 'setup.cfg', 'setup.py'],
  extensions: ['.py', '.pyi'],
  adapters: [mypy, basedpyright, ruffFormat, ruffLint, pytest],
};
