import { scriptCommand } from '../../../src/toolchain/package-manager.ts';
import type { Block } from '../../model.ts';
import { layoutOf, managerOf } from './layout.ts';
import { checkrideCommand } from './manager.ts';
import { MANAGER_PINS } from './versions.ts';

export const readme: Block = {
  provide(inputs) {
    const pm = managerOf(inputs);
    const run = {
      check: scriptCommand(pm, 'check'),
      build: scriptCommand(pm, 'build'),
      start: layoutOf(inputs).libs && `${scriptCommand(pm, 'start')} 1h30m 45m`,
    };
    const values = { run, cli: checkrideCommand(inputs), pmVersion: MANAGER_PINS[pm].version.split('.')[0] };
    return { files: [{ from: 'templates/ts/README.md.hbs', values, starter: true }], words: ['mise', 'toml'] };
  },
};
