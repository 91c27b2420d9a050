import { APP_CHOICES } from '../../../generators/blocks/ts/apps.ts';
import { suggestion } from '../../lib/suggest.ts';
import { UserError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { APP_KINDS, type AppKind } from '../../model/slots.ts';
import { namesFrom } from '../answers.ts';
import { ask, canAsk } from '../ask.ts';
import { type Generation, nameProblem, packagesFor, planGeneration } from './generation.ts';
import { generatorsFor } from './kinds/all.ts';
import type { Generator, GeneratorContext } from './kinds/generator.ts';

interface GenerateRequest {
  readonly kind?: string | undefined;
  readonly name?: string | undefined;
  readonly appKind?: string | undefined;
}

async function chooseGenerator(context: GeneratorContext, { kind }: GenerateRequest, io: Io): Promise<Generator> {
  const generators = generatorsFor(context);
  const kinds = generators.map((generator) => generator.kind);
  if (kinds.length === 0) throw new UserError('No generator fits this project. See "checkride generate --help".');
  const choices = generators.map(({ kind: value, about }) => ({ title: value, value, description: about }));
  const wanted = kind ?? (await ask({ type: 'select', message: 'What to add', choices }, io));
  const found = generators.find((generator) => generator.kind === wanted);
  if (found) return found;
  throw new UserError(`This project takes ${kinds.join(', ')}, not "${wanted}".${suggestion(wanted, kinds)}`);
}

async function chooseAppKind(
  { takesAppKind }: Generator,
  request: GenerateRequest,
  io: Io,
): Promise<AppKind | undefined> {
  if (request.appKind !== undefined && !takesAppKind) throw new UserError('--kind is for "generate app". Drop it.');
  // Someone who typed the whole command gets the default.
  const isAsked = takesAppKind && request.name === undefined && canAsk(io);
  const wanted =
    request.appKind ?? (isAsked ? await ask({ type: 'select', message: 'Kind', choices: APP_CHOICES }, io) : undefined);
  return wanted === undefined ? undefined : namesFrom('kind', [wanted], APP_KINDS)[0];
}

/** Asks for any missing kind, name or package if there is a terminal, then plans the files. */
export async function planRequest(at: GeneratorContext, request: GenerateRequest, io: Io): Promise<Generation> {
  const generator = await chooseGenerator(at, request, io);
  const context = { ...at, appKind: await chooseAppKind(generator, request, io) };
  const { kind } = generator;
  if (request.name === undefined && !canAsk(io)) {
    throw new UserError(`generate ${kind} needs a name, as in "checkride generate ${kind} user-store".`);
  }
  const validate = (value: string): string | true => nameProblem(value) ?? true;
  const name = request.name ?? (await ask({ type: 'text', message: 'Name', validate }, io));
  const packages = packagesFor(generator, context);
  const choices = packages.map((value) => ({ title: value, value }));
  if (packages.length > 1 && canAsk(io)) {
    return planGeneration(context, generator, name, await ask({ type: 'select', message: 'Where', choices }, io));
  }
  const [parentPackage = context.top, ...others] = packages;
  const generation = await planGeneration(context, generator, name, parentPackage);
  const choice =
    others.length > 0 ? [`It goes in ${parentPackage}. For another package, pass --in, as in --in ${others[0]}.`] : [];
  return { ...generation, notes: [...choice, ...generation.notes] };
}
