import type { Options } from 'tsup';

export type Plugin = NonNullable<Options['esbuildPlugins']>[number];

const LOCK_CALLS = ['mkdirSync', 'realpathSync', 'statSync', 'rmdirSync', 'utimesSync'];

/** Parts of dependencies that we never use and that are slow to load, by the dependency that imports them. */
const STUBS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  // The wizard has its own prompts, and plop's are a quarter of the bundle.
  'node-plop': { inquirer: 'module.exports = {};' },
  // Both patch the process as they load. We release the lock ourselves, on a signal too.
  'proper-lockfile': {
    'graceful-fs': LOCK_CALLS.map((name) => `exports.${name} = process.getBuiltinModule('node:fs').${name};`).join(
      '\n',
    ),
    'signal-exit': 'module.exports = () => {};',
  },
};

export const stubsPlugin: Plugin = {
  name: 'stubs',
  setup(build) {
    build.onResolve({ filter: /^(inquirer|graceful-fs|signal-exit)$/ }, ({ path, importer }) => {
      const contents = STUBS[/.*node_modules\/([^/]+)/.exec(importer)?.[1] ?? '']?.[path];
      return contents === undefined ? undefined : { path, namespace: 'stub', pluginData: contents };
    });
    build.onLoad({ filter: /./, namespace: 'stub' }, ({ pluginData }) => ({ contents: String(pluginData) }));
  },
};
