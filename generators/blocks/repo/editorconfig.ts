import type { Block } from '../../model.ts';
import { LINE_WIDTH } from '../../serialize.ts';

export const editorconfig: Block = {
  provide: () => ({ files: [{ from: 'templates/repo/.editorconfig.hbs', values: { width: LINE_WIDTH } }] }),
};
