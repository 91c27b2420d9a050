import path from 'node:path';

import type { BlockFile, Contributions, TargetAddition } from '../model.ts';
import { MISE_STEP } from './mise-step.ts';

function movedTo(root: string, file: BlockFile): BlockFile {
  return 'from' in file
    ? { ...file, to: path.posix.join(root, file.to ?? '') }
    : { ...file, path: path.posix.join(root, file.path) };
}

/**
 * Rewrites what a target's blocks provided for the whole repository: files move under the target's root, and checks
 * under its entry in the config.
 */
export function inTarget({ target, root }: TargetAddition, contributions: Contributions): Partial<Contributions> {
  const { files, packageJson, devDependencies, ignore, agents, mise, words } = contributions;
  const config = { targets: { [target]: { checks: contributions.checks } } };
  const ciSteps = Object.keys(mise).length > 0 ? [MISE_STEP] : [];
  if (root === '.') return { ...contributions, checks: {}, config, ciSteps };
  const manifest = { ...packageJson, ...(Object.keys(devDependencies).length > 0 && { devDependencies }) };
  const own = [
    ...files,
    ...(Object.keys(manifest).length > 0 ? [{ path: 'package.json', data: manifest }] : []),
    ...(ignore.length > 0 ? [{ path: '.gitignore', text: `${ignore.join('\n')}\n` }] : []),
  ];
  return {
    files: own.map((file) => movedTo(root, file)),
    agents: agents.map((note) => `In the target \`${target}\`: ${note}`),
    mise,
    words,
    config,
    ciSteps,
  };
}
