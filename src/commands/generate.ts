import path from 'node:path';

import { jsonText } from '../lib/text.ts';
import { UserError } from '../model/errors.ts';
import type { Io, IoOptions } from '../model/io.ts';
import { APP_KINDS, type AppKind } from '../model/slots.ts';
import type { FileReport } from '../report/creation.ts';
import type { GeneratorContext } from '../scaffold/generate/kinds/generator.ts';
import { type Command, DRY_RUN_FLAG, JSON_FLAG } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';

export interface GenerateOptions extends IoOptions {
  /** Such as `module` or `rule`. Without it, the kinds that fit the project are listed. */
  readonly kind?: string;
  readonly name?: string;
  /** For an app. The default is `cli`. */
  readonly appKind?: AppKind;
  /** The package to add to, from `cwd`. The default is the one that `cwd` is in. */
  readonly in?: string;
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

interface GenerateReport {
  /** The generators that fit the project. They are listed only when no kind was named. */
  readonly generators?: readonly { readonly kind: string; readonly about: string }[];
  readonly files: readonly FileReport[];
  readonly next_steps: readonly string[];
}

export type GenerateResult = CommandResult<GenerateReport>;

async function listGenerators(context: GeneratorContext, io: Io): Promise<GenerateReport> {
  const { generatorsFor } = await import('../scaffold/generate/kinds/all.ts');
  const generators = generatorsFor(context).map(({ kind, about }) => ({ kind, about }));
  const rows = generators.map(({ kind, about }) => `  ${kind.padEnd(8)} ${about}\n`).join('');
  io.stderr.write(rows ? `checkride generate <kind> <name> can add:\n${rows}` : 'No generator fits this project.\n');
  return { generators, files: [], next_steps: [] };
}

async function generateFiles(context: GeneratorContext, options: GenerateOptions, io: Io): Promise<GenerateReport> {
  const [{ planRequest }, { applyCreation }] = await Promise.all([
    import('../scaffold/generate/generate.ts'),
    import('./apply.ts'),
  ]);
  const { creation, notes, nextSteps } = await planRequest(context, options, io);
  const files = applyCreation(creation, options.dryRun, io);
  const next = options.dryRun ? [] : ['', 'Next:', ...nextSteps.map((step) => `  ${step}`)];
  for (const line of [...notes, ...next]) io.stderr.write(`${line}\n`);
  return { files, next_steps: nextSteps };
}

/** Adds a module, a package or a rule to the project, and wires it in. */
export function runGenerate(options: GenerateOptions = {}): Promise<GenerateResult> {
  return invoke(options, async (io) => {
    const [{ generatorContextAt }, { canAsk }] = await Promise.all([
      import('../scaffold/generate/generation.ts'),
      import('../scaffold/ask.ts'),
    ]);
    const context = generatorContextAt(path.resolve(io.cwd, options.in ?? '.'));
    const onlyLists = options.kind === undefined && (options.json || !canAsk(io));
    const report = await (onlyLists ? listGenerators(context, io) : generateFiles(context, options, io));
    if (options.json) io.stdout.write(jsonText(report));
    return { exitCode: 0, ...report };
  });
}

export const command: Command<GenerateOptions> = {
  operands: '[kind] [name]',
  about: [
    'Add to the project and do the wiring, so that the check stays green. With no kind, it lists what fits here.',
    'TypeScript: module, lib, app, package. Go: package, module. Rust: module, crate. Any of them: rule.',
  ].join('\n'),
  example: 'checkride generate module billing --in apps/cli\ncheckride generate app shop --kind web',
  flags: {
    appKind: {
      name: 'kind',
      type: 'string',
      value: 'kind',
      choices: APP_KINDS,
      help: 'The kind of app; the default is cli',
    },
    in: { type: 'string', value: 'dir', help: 'The package to add to; the default is the one you are in' },
    dryRun: DRY_RUN_FLAG,
    json: JSON_FLAG,
  },
  words([kind, name, extra]) {
    if (extra !== undefined) throw new UserError(`generate takes a kind and a name, so "${extra}" is one too many.`);
    return { kind, name };
  },
  run: runGenerate,
};
