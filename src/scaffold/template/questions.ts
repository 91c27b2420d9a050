import { suggestion } from '../../lib/suggest.ts';
import { oneLine } from '../../lib/text.ts';
import { valueAt } from '../../lib/unknown.ts';
import { UserError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { ask, canAsk } from '../ask.ts';
import type { TemplateQuestion } from './read.ts';
import type { TemplateRecord } from './record.ts';
import type { Template } from './source.ts';

export type TemplateAnswers = TemplateRecord['answers'];

export interface TemplateAnswerSources {
  /** Each item has the form `key=value`. */
  readonly set?: readonly string[] | undefined;
  readonly yes?: boolean | undefined;
}

const BOOLEANS: ReadonlyMap<string, boolean> = new Map([
  ['true', true],
  ['yes', true],
  ['false', false],
  ['no', false],
]);

function validateAnswer(key: string, { type, choices }: TemplateQuestion, value: string): string | boolean {
  const asBoolean = BOOLEANS.get(value.toLowerCase());
  if (type === 'boolean' && asBoolean !== undefined) return asBoolean;
  const isAllowed = choices ? choices.includes(value) : !/[\p{Cc}\p{Zl}\p{Zp}]/u.test(value);
  if (type === 'string' && isAllowed) return value;
  const expected = type === 'boolean' ? 'true or false' : (choices?.join(', ') ?? 'one line of text');
  throw new UserError(
    `The template's question "${key}" takes ${expected}, not ${JSON.stringify(value)}. Answer it with --set ${key}=<value>.`,
  );
}

function fromFlags(set: readonly string[], known: readonly string[]): Map<string, string> {
  return new Map(
    set.map((pair) => {
      const [, key, value = ''] = /^([^=]+)=([^]*)$/.exec(pair) ?? [];
      if (key === undefined) throw new UserError(`--set takes key=value, not "${pair}".`);
      if (known.includes(key)) return [key, value];
      throw new UserError(
        `The template has no question "${key}".${suggestion(key, known) || ` It asks: ${known.join(', ') || 'nothing'}.`}`,
      );
    }),
  );
}

function askPerson(
  key: string,
  { type, choices, message = key, default: initial }: TemplateQuestion,
  io: Io,
): Promise<string> {
  const shown = oneLine(message);
  if (type === 'boolean') return ask({ type: 'confirm', message: shown, initial }, io);
  if (!choices) return ask({ type: 'text', message: shown, initial }, io);
  const options = choices.map((value) => ({ title: oneLine(value), value }));
  return ask(
    { type: 'select', message: shown, choices: options, initial: Math.max(0, choices.indexOf(String(initial))) },
    io,
  );
}

/**
 * Takes each answer from the first that has one: `--set`, the earlier answers, the user at a terminal, or the default.
 */
export async function answerQuestions(
  { settings }: Template,
  sources: TemplateAnswerSources,
  earlier: TemplateAnswers,
  io: Io,
): Promise<TemplateAnswers> {
  const flags = fromFlags(sources.set ?? [], Object.keys(settings.questions));
  const answers: TemplateAnswers = {};
  for (const [key, question] of Object.entries(settings.questions)) {
    const known = flags.get(key) ?? valueAt(earlier, key);
    const value = known ?? (!sources.yes && canAsk(io) ? await askPerson(key, question, io) : question.default);
    if (typeof value !== 'string' && typeof value !== 'boolean') {
      throw new UserError(
        `The template asks "${oneLine(question.message ?? key)}", and has no default. Answer it with --set ${key}=<value>.`,
      );
    }
    answers[key] = validateAnswer(key, question, String(value));
  }
  return answers;
}
