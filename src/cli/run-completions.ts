// These are not in src/commands because they read the programs' tables, which import every command.
import type { CompletionsOptions, CompletionsResult } from './completions/command.ts';

/** Writes checkride's completion script for one shell to `stdout`. */
export async function runCompletions(options: CompletionsOptions): Promise<CompletionsResult> {
  const [{ printCompletions }, { CHECKRIDE }] = await Promise.all([
    import('./completions/command.ts'),
    import('./checkride.ts'),
  ]);
  return printCompletions(CHECKRIDE, options);
}

/** Writes prosecheck's completion script for one shell to `stdout`. */
export async function runProsecheckCompletions(options: CompletionsOptions): Promise<CompletionsResult> {
  const [{ printCompletions }, { PROSECHECK }] = await Promise.all([
    import('./completions/command.ts'),
    import('./prosecheck.ts'),
  ]);
  return printCompletions(PROSECHECK, options);
}
