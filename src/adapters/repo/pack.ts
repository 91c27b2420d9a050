import type { Pack } from '../adapter.ts';
import { cspell } from './cspell.ts';
import { links } from './links.ts';
import { markdownlint } from './markdownlint.ts';
import { rumdl } from './rumdl.ts';
import { typos } from './typos.ts';
import { unclaimed } from './unclaimed.ts';
import { vale } from './vale.ts';
import { prosecheck } from './prosecheck.ts';

export const repoPack: Pack = {
  name: 'repo',
  markers: [],
  extensions: [],
  adapters: [markdownlint, links, cspell, vale, rumdl, typos, unclaimed, prosecheck],
};
