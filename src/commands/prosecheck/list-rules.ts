import { oneLine } from '../../lib/text.ts';
import type { IoOptions } from '../../model/io.ts';
import type { Mode } from '../../prosecheck/choices.ts';
import { type Command, JSON_FLAG } from '../command.ts';
import type { CommandResult } from '../invoke.ts';
import { ENVIRONMENT_FLAG, invokeProsecheck, present } from './shared.ts';

export interface ProsecheckListRulesOptions extends IoOptions {
  readonly environment?: string;
  readonly json?: boolean;
}

export interface ProsecheckRule {
  readonly id: string;
  readonly name: string;
  /** Its file, from the project root. */
  readonly source: string;
  readonly description: string;
  readonly modes: readonly Mode[];
}

export type ProsecheckListRulesResult = CommandResult<{ readonly rules: readonly ProsecheckRule[] }>;

/** Lists every rule of the project. */
export function runProsecheckListRules(options: ProsecheckListRulesOptions = {}): Promise<ProsecheckListRulesResult> {
  return invokeProsecheck(options, async (io) => {
    const project = await (await import('../../prosecheck/project.ts')).openProject(io, options);
    const { noRulesNote, readRules } = await import('../../prosecheck/rules/load.ts');
    const found = readRules(project.root, project.sources);
    const rules = found.map(({ id, name, source, description, modes }) => ({ id, name, source, description, modes }));
    const lines = found.map(
      ({ id, name, source, line, modes }) =>
        `${oneLine(name)}\n  ${oneLine(source)}:${line}  ${modes.join(', ')}  ${id}\n`,
    );
    present(io, options.json, rules, lines.join('') || `${noRulesNote(project.files)}\n`);
    return { exitCode: 0, rules };
  });
}

export const command: Command<ProsecheckListRulesOptions> = {
  about: 'List every rule, with its file, its modes and its id.',
  example: 'prosecheck list-rules --json',
  flags: { environment: ENVIRONMENT_FLAG, json: JSON_FLAG },
  run: runProsecheckListRules,
};
