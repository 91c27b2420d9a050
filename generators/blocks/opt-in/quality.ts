import type { ToolBlock } from '../../model.ts';
import { misePin } from '../mise/versions.ts';
import { pinned } from '../ts/versions.ts';

const fallowFor = (slot: 'dupes' | 'health'): ToolBlock<'fallow'> => ({
  tools: ['fallow'],
  slot,
  langs: ['ts'],
  provide: () => ({ devDependencies: pinned('fallow'), checks: { [slot]: 'fallow' }, ignore: ['.fallow/'] }),
});

/** Its rules are in the project, so that no check needs `vale sync`. Its npm package only downloads it, so mise pins it. */
const vale: ToolBlock<'vale'> = {
  tools: ['vale'],
  slot: 'prose',
  installCommand: ['mise', 'install', 'vale'],
  provide: ({ lang }) => ({
    files: [{ from: 'templates/opt-in/vale' }],
    mise: misePin('vale'),
    checks: { prose: 'vale' },
    words: ['ignorecase', 'mise'],
    // The workflows of other languages install all that mise pins.
    ciSteps:
      lang === 'ts' ? [{ uses: 'jdx/mise-action@v3', with: { install_args: 'vale', add_shims_to_path: false } }] : [],
  }),
};

export const QUALITY_BLOCKS = [fallowFor('dupes'), fallowFor('health'), vale];
