import { BASELINE_FILE, RUNTIME_DIR } from '../../../src/model/names.ts';
import type { ToolBlock } from '../../model.ts';
import { LINE_WIDTH } from '../../serialize.ts';
import { isAdopted } from './layout.ts';
import { pinned } from './versions.ts';

/** Programs write these files, so no formatter may touch them. */
export const NOT_FORMATTED: readonly string[] = [
  'pnpm-lock.yaml',
  'package-lock.json',
  `${RUNTIME_DIR}/`,
  BASELINE_FILE,
];

export const prettier: ToolBlock<'prettier'> = {
  tools: ['prettier'],
  slot: 'format',
  langs: ['ts'],
  provide: (inputs) => ({
    files: [
      // An adopted repository keeps Prettier's defaults, and whatever its .editorconfig says.
      { path: '.prettierrc.json', data: isAdopted(inputs) ? {} : { singleQuote: true, printWidth: LINE_WIDTH } },
      { path: '.prettierignore', text: `${NOT_FORMATTED.join('\n')}\n` },
    ],
    devDependencies: pinned('prettier'),
    checks: { format: 'prettier' },
    words: ['prettierrc'],
  }),
};
