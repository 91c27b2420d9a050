import type { Pack } from '../adapter.ts';
import { cspell } from './cspell/adapter.ts';
import { links } from './links/adapter.ts';
import { markdownlint } from './markdownlint-cli2/adapter.ts';
import { prosecheck } from './prosecheck/adapter.ts';
import { rumdl } from './rumdl/adapter.ts';
import { typos } from './typos/adapter.ts';
import { unclaimed } from './unclaimed/adapter.ts';
import { vale } from './vale/adapter.ts';

export const repoPack: Pack = {
  name: 'repo',
  markers: [],
  extensions: [],
  adapters: [markdownlint, links, cspell, vale, rumdl, typos, unclaimed, prosecheck],
};
