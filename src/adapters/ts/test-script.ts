import type { Adapter } from '../adapter.ts';
import { managerTool } from './manager.ts';

/** What `npm init` writes, and a script that would start the check again. */
export function isNoTest(script: string): boolean {
  return /^\s*$|^echo "Error: no test specified"|(^|[\s/])checkride(\s|$)/.test(script);
}

/** The arguments are the script's name, then any of its own. Its exit code is the verdict. */
export const testScript: Adapter = {
  name: 'script',
  slot: 'test',
  description: "Tests (the package's script)",
  detect: { when: ({ packageJson }) => (isNoTest(packageJson?.scripts['test'] ?? '') ? undefined : 'package.json') },
  tool: managerTool,
  subcommand: ['run'],
  args: ['test'],
  // By this, a runner knows not to watch and not to write snapshots.
  env: { CI: 'true' },
  output: { from: 'stdout', format: 'text' },
  reads: { kind: 'code' },
};
