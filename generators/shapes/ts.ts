import { REPO_BLOCKS } from '../blocks/repo/all.ts';
import type { Shape } from '../model.ts';

export const TS_SHAPES: readonly Shape[] = [
  {
    lang: 'ts',
    name: 'flat',
    description: 'One package',
    blocks: REPO_BLOCKS,
    install: ({ pm = 'pnpm' }) => [[pm, 'install']],
    check: ({ pm = 'pnpm' }) => [pm, 'run', 'check'],
  },
];
