import path from 'node:path';

import { LAUNCHER } from '../../../src/agents/install/invocation.ts';
import type { Block } from '../../model.ts';
import { NODE_VERSION } from '../node-version.ts';

const BIN_DIRECTORY = path.posix.dirname(LAUNCHER);

/** Starts checkride in a repository with no `package.json`, directly or as `mise exec -- checkride`. */
export const launcher: Block = {
  provide({ tarball, runtime, withoutMise = false }) {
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
      mise: withoutMise ? {} : { tools: node, env: { _: { path: [BIN_DIRECTORY] } } },
      files: [
        {
          from: 'templates/launcher/checkride.hbs',
          to: LAUNCHER,
          values: { name: path.basename(tarball, '.tgz'), withoutMise },
          executable: true,
        },
        { path: `${BIN_DIRECTORY}/.gitattributes`, text: '* text eol=lf\n' },
      ],
    };
  },
};
