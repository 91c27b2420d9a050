import type { ToolBlock } from '../../model.ts';
import { misePin } from './versions.ts';

const CONFIG = `[global]
# MD013 is line length. MD051 and MD057 follow links, which the "links" check does.
disable = ["MD013", "MD051", "MD057"]
exclude = ["target", "vendor", "testdata", "LICENSE*"]
`;

export const rumdl: ToolBlock<'rumdl'> = {
  tools: ['rumdl'],
  slot: 'docs',
  provide: () => ({
    files: [{ path: '.rumdl.toml', text: CONFIG }],
    mise: misePin('rumdl'),
    checks: { docs: 'rumdl' },
    ignore: ['.rumdl_cache/'],
  }),
};
