import type { IoOptions } from '../../model/io.ts';
import type { InitRequest } from '../../prosecheck/setup/init.ts';
import type { FileReport } from '../../report/creation.ts';
import { type Command, DRY_RUN_FLAG } from '../command.ts';
import type { CommandResult } from '../invoke.ts';
import { invokeProsecheck } from './shared.ts';

export interface ProsecheckInitOptions extends IoOptions, InitRequest {
  readonly dryRun?: boolean;
}

export type ProsecheckInitResult = CommandResult<{ readonly files: readonly FileReport[] }>;

/** Writes prosecheck's config, and on request starter rules and GitHub workflows. */
export function runProsecheckInit(options: ProsecheckInitOptions = {}): Promise<ProsecheckInitResult> {
  return invokeProsecheck(options, async (io) => {
    const { planProsecheckInit } = await import('../../prosecheck/setup/init.ts');
    const { applyCreation } = await import('../apply.ts');
    const { creation, nextSteps } = await planProsecheckInit(options, io);
    const files = applyCreation(creation, options.dryRun, io);
    if (!options.dryRun) io.stderr.write(`\nNext:\n${nextSteps.map((step) => `  ${step}\n`).join('')}`);
    return { exitCode: 0, files };
  });
}

export const command: Command<ProsecheckInitOptions> = {
  about: 'Write .prosecheck/config.json, and on request starter rules and GitHub workflows. It keeps what is there.',
  example: 'prosecheck init --rules --github-actions',
  flags: {
    rules: { type: 'boolean', help: 'Write a starter RULES.md' },
    githubActions: { type: 'boolean', help: 'A workflow that judges every push from scratch' },
    githubActionsIncremental: {
      type: 'boolean',
      help: 'Workflows that trust local runs on a pull request, and nothing in the merge queue',
    },
    githubActionsHashCheck: {
      type: 'boolean',
      help: 'A workflow that only verifies that a local run saw this content',
    },
    sarif: { type: 'boolean', help: 'The workflows upload their results to GitHub code scanning' },
    dryRun: DRY_RUN_FLAG,
  },
  run: runProsecheckInit,
};
