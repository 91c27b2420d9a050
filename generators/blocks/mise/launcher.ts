import path from 'node:path';

import { RUNTIME_DIR } from '../../../src/model/names.ts';
import type { Block } from '../../model.ts';
import { NODE_VERSION } from '../node-version.ts';

const BIN_DIRECTORY = `${RUNTIME_DIR}/bin`;

/** Makes `mise exec -- checkride` work in a repository with no `package.json`. */
export const launcher: Block = {
  provide({ tarball, runtime }) {
    const node = { node: NODE_VERSION };
    if (runtime) {
      // By default mise refuses a package with few downloads, and a team's own package always has few.
      return {
        mise: {
          tools: { ...node, [`npm:${runtime.package}`]: { version: runtime.version, allow_low_downloads: true } },
        },
      };
    }
    if (tarball === undefined) return {};
    return {
      mise: { tools: node, env: { _: { path: [BIN_DIRECTORY] } } },
      files: [
        {
          from: 'templates/launcher/checkride.hbs',
          to: `${BIN_DIRECTORY}/checkride`,
          values: { name: path.basename(tarball, '.tgz') },
          executable: true,
        },
        { path: `${BIN_DIRECTORY}/.gitattributes`, text: '* text eol=lf\n' },
      ],
    };
  },
};
