import { OUT_DIR } from '../../../src/model/names.ts';
import type { Block } from '../../model.ts';

export const gitignore: Block = {
  provide: () => ({
    ignore: [`${OUT_DIR}/`, '.env', '.env.local', '.env.*.local', '*.log', '.DS_Store', 'mise.local.toml'],
  }),
  assemble: ({ ignore }) => [{ path: '.gitignore', text: `${ignore.join('\n')}\n` }],
};
