import { UserError } from '../model/errors.ts';
import type { IoOptions } from '../model/io.ts';
import { type Language, PACK_NAMES } from '../model/slots.ts';
import type { FileReport } from '../report/creation.ts';
import { type Command, DRY_RUN_FLAG } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';

export interface TargetAddOptions extends IoOptions {
  /** The prefix of its checks' names, as in `api:lint`. */
  readonly name?: string;
  readonly lang?: Language;
  /** Its directory, from `cwd`. The default is `cwd` itself. */
  readonly root?: string;
  readonly dryRun?: boolean;
}

export type TargetAddResult = CommandResult<{ readonly files: readonly FileReport[] }>;

const LANGUAGES = PACK_NAMES.filter((name) => name !== 'repo');

/** Declares a target in the config: a directory with its own language and checks. */
export function runTargetAdd(options: TargetAddOptions = {}): Promise<TargetAddResult> {
  return invoke(options, async (io) => {
    const { name, lang, root = '.' } = options;
    if (name === undefined)
      throw new UserError('target add needs a name, as in "checkride target add api --lang go --root api".');
    if (lang === undefined || !LANGUAGES.includes(lang))
      throw new UserError(`target add needs --lang, with one of ${LANGUAGES.join(', ')}.`);
    const [{ planTarget }, { applyCreation }] = await Promise.all([
      import('../scaffold/add-target.ts'),
      import('./apply.ts'),
    ]);
    const { creation, notes } = await planTarget({ name, pack: lang, root }, io);
    const files = applyCreation(creation, options.dryRun, io);
    for (const note of notes) io.stderr.write(`${note}\n`);
    return { exitCode: 0, files };
  });
}

export const command: Command<TargetAddOptions> = {
  operands: '<name>',
  about: 'Declare a target, in a repository of several languages. Its checks run from its root, named <name>:<slot>.',
  example: 'checkride target add api --lang go --root services/api',
  flags: {
    lang: { type: 'string', value: 'language', choices: LANGUAGES, help: 'Its language' },
    root: { type: 'string', value: 'dir', help: 'Its directory; the default is the current one' },
    dryRun: DRY_RUN_FLAG,
  },
  words([name, extra]) {
    if (extra !== undefined) throw new UserError(`target add takes one name, so "${extra}" is one too many.`);
    return { name };
  },
  run: runTargetAdd,
};
