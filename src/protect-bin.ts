// The protect hook alone, for hook.sh: `protect --harness <client> --project <dir>`. It runs before an agent's edit,
// and loading the whole program would cost more than the hook's own work.
import { HARNESS_NAMES } from './agents/names.ts';
import { standardOutput } from './cli/output.ts';
import { runProtect } from './commands/protect.ts';

const valueOf = (flag: string): string | undefined => process.argv[process.argv.indexOf(flag) + 1];
const harness = HARNESS_NAMES.find((name) => name === valueOf('--harness'));

void runProtect({ harness, project: valueOf('--project'), stdout: standardOutput(1) }).then(
  ({ exitCode }) => (process.exitCode = exitCode),
);
