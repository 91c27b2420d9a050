import { project } from './project.ts';

/** An entry point is a module, and its chunks are scripts. */
const SPY = `const fs = require('node:fs');
const note = (text) => fs.appendFileSync(__dirname + '/loaded', text);
const vm = require('node:vm');
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    note(source);
  }
};
require('node:module').registerHooks({
  load(url, context, next) {
    const loaded = next(url, context);
    note(url + '\\n' + (loaded.source ?? ''));
    return loaded;
  },
});`;

/** Give `env` to a process. Then `take` has the URL and source of all the code that Node loaded since its last call. */
export function spyOnLoading() {
  const spy = project({ 'spy.cjs': SPY, loaded: '' });
  return {
    env: { NODE_OPTIONS: `--require ${spy.path('spy.cjs')}` },
    take() {
      const loaded = spy.read('loaded');
      spy.write({ loaded: '' });
      return loaded;
    },
  };
}
