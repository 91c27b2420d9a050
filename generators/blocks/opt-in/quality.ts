import type { ToolBlock } from '../../model.ts';
import { misePin } from '../mise/versions.ts';
import { pinned } from '../ts/versions.ts';

const fallowFor = (slot: 'dupes' | 'health'): ToolBlock<'fallow'> => ({
  tools: ['fallow'],
  slot,
  langs: ['ts'],
  provide: () => ({ devDependencies: pinned('fallow'), checks: { [slot]: 'fallow' }, ignore: ['.fallow/'] }),
});

/**
 * Vale's rules are copied into the project, so no check needs `vale sync`. mise pins Vale, because its npm package is
 * only a downloader.
 */
const vale: ToolBlock<'vale'> = {
  tools: ['vale'],
  slot: 'prose',
  installCommand: ['mise', 'install', 'vale'],
  provide: ({ lang }) => ({
    files: [{ from: 'templates/opt-in/vale' }],
    mise: misePin('vale'),
    checks: { prose: 'vale' },
    words: ['ignorecase', 'mise'],
    // The workflows of the other languages already install everything that mise pins.
    ciSteps:
      lang === 'ts' ? [{ uses: 'jdx/mise-action@v3', with: { install_args: 'vale', add_shims_to_path: false } }] : [],
  }),
};

export const QUALITY_BLOCKS = [fallowFor('dupes'), fallowFor('health'), vale];
