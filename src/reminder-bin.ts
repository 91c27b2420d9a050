// What Claude Code runs after every tool call. It is bundled apart, since even the shared chunk costs too much there.
import { command } from './commands/prosecheck/hook.ts';

await command.run({});
