import { compareText } from '../../../src/lib/text.ts';
import type { Block, Inputs, Table } from '../../model.ts';
import { rootPackageName } from './layout.ts';

const SCRIPTS = {
  check: 'checkride',
  'check:all': 'checkride --all',
  'check:json': 'checkride --json',
  'check:bail': 'checkride --bail',
  'check:changed': 'checkride --changed',
  'check:fix': 'checkride fix',
  'check:doctor': 'checkride doctor',
};

const KEY_ORDER = [
  'name',
  'version',
  'private',
  'license',
  'author',
  'type',
  'packageManager',
  'engines',
  'workspaces',
  'exports',
  'files',
  'sideEffects',
  'publishConfig',
  'scripts',
  'dependencies',
  'devDependencies',
];

const rankOf = (key: string): number => (KEY_ORDER.includes(key) ? KEY_ORDER.indexOf(key) : KEY_ORDER.length);

function sorted(table: Table, compare: (left: string, right: string) => number): Table {
  return Object.fromEntries(Object.entries(table).toSorted(([left], [right]) => compare(left, right)));
}

/** The dev dependency on checkride. A published copy is aliased, so that it has our name in `node_modules`. */
export function runtimeDependency({ runtime, tarball }: Inputs): Record<string, string> {
  if (runtime) {
    return {
      checkride: runtime.package === 'checkride' ? runtime.version : `npm:${runtime.package}@${runtime.version}`,
    };
  }
  return tarball === undefined ? {} : { checkride: `file:${tarball}` };
}

export const rootPackage: Block = {
  provide: (inputs) => ({
    packageJson: {
      name: rootPackageName(inputs),
      version: '0.1.0',
      license: inputs.license,
      author: inputs.author,
      type: 'module',
      engines: { node: '>=22.18' },
      scripts: SCRIPTS,
    },
    devDependencies: runtimeDependency(inputs),
    config: { $schema: './node_modules/checkride/schema/checkride.config.schema.json' },
    ignore: ['node_modules/', 'dist/'],
    words: ['checkride', inputs.name, inputs.scope ?? '', inputs.runtime?.package ?? ''],
  }),
  assemble({ packageJson, devDependencies }) {
    const manifest = { ...packageJson, devDependencies: sorted(devDependencies, compareText) };
    return [{ path: 'package.json', data: sorted(manifest, (left, right) => rankOf(left) - rankOf(right)) }];
  },
};
