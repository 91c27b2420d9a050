import { scriptCommand } from '../../../src/toolchain/package-manager.ts';
import type { Block } from '../../model.ts';
import { APP_DESCRIPTIONS } from './apps.ts';
import { firstAppKind, managerOf } from './layout.ts';
import { checkrideCommand } from './manager.ts';
import { MANAGER_PINS } from './versions.ts';

export const readme: Block = {
  provide(inputs) {
    const pm = managerOf(inputs);
    const kind = firstAppKind(inputs);
    const run = {
      check: scriptCommand(pm, 'check'),
      build: scriptCommand(pm, 'build'),
      start:
        kind &&
        (kind === 'cli'
          ? `${scriptCommand(pm, 'start')}${inputs.withoutStarter ? '' : ' 1h30m 45m'}`
          : scriptCommand(pm, 'dev')),
    };
    const about = kind ? `${APP_DESCRIPTIONS[kind]}, in TypeScript.` : 'A TypeScript library.';
    const pmVersion = MANAGER_PINS[pm].version.split('.')[0];
    const values = { run, about, isLibrary: !kind, cli: checkrideCommand(inputs), pmVersion };
    return { files: [{ from: 'templates/ts/README.md.hbs', values, starter: true }], words: ['mise', 'toml'] };
  },
};
