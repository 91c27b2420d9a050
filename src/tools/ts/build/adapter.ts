import type { AdapterDefinition } from '../../adapter.ts';
import { managerProgram } from '../shared/manager.ts';

/** The arguments are the script's name, then any of its own. It writes output, so it is never cached. */
export const buildAdapter: AdapterDefinition = {
  slot: 'build',
  description: "The package's build script",
  detect: { when: ({ packageJson }) => packageJson?.scripts['build'] && 'package.json' },
  program: managerProgram,
  subcommand: ['run'],
  args: ['build'],
  scriptDirectories: () => ['.'],
  output: { from: 'stdout', format: 'text' },
};
