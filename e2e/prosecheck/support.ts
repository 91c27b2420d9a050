import { type Files, type Project, project, type Variables } from '../../test/support/project.ts';
import { mockedClient } from '../support/agents/clients.ts';
import type { Model, ModelRequest, Reply } from '../support/agents/model.ts';
import { packedProduct } from '../support/provision.ts';

export const toolsOf = ({ body }: ModelRequest): string[] => (body.tools ?? []).map(({ name }) => name);
export const isFirstTurn = ({ body }: ModelRequest) => body.messages.every(({ role }) => role !== 'assistant');
export const isSubagent = (request: ModelRequest) => !toolsOf(request).includes('StructuredOutput');

const textOf = (content: string | { text?: string }[]) =>
  typeof content === 'string' ? content : content.map(({ text }) => text).join('\n');

export const promptOf = ({ body }: ModelRequest) => textOf(body.messages[0].content);

export function toolResults({ body }: ModelRequest): { text: string; isError: boolean }[] {
  return body.messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .filter(({ type }) => type === 'tool_result')
    .map(({ content, is_error }) => ({ text: textOf(content), isError: is_error === true }));
}

/** Passes each rule of the prompt, unless its name ends in "warn", "fail" or "dropped". */
export function verdicts(request: ModelRequest): Reply {
  const results = [...promptOf(request).matchAll(/^Id: (?!.*dropped$)(.+?(?:-(warn|fail))?)$/gm)].map(
    ([, ruleId, status = 'pass']) => ({
      ruleId,
      status,
      headline: `Scripted ${status}.`,
      comments: status === 'pass' ? [] : [{ message: 'Pass the id.', file: 'a.ts', line: 1 }],
    }),
  );
  return { tool: 'StructuredOutput', input: { results } };
}

export const subagentFor = (prompt: string, more: object = {}) => ({
  tool: 'Agent',
  input: { description: 'Judge', prompt, ...more },
});

/** A model that does as it is told: a lead hands each brief to a subagent, which reads it. */
export function obedient(request: ModelRequest): Reply {
  if (isSubagent(request)) {
    const [file] = /\/.+\.md/.exec(promptOf(request)) ?? [];
    return isFirstTurn(request) ? { tool: 'Read', input: { file_path: file } } : { text: 'Judged.' };
  }
  const briefs = [...promptOf(request).matchAll(/^- (\/.+\.md) /gm)].map(([, file]) => subagentFor(`Follow ${file}`));
  return briefs.length > 0 && isFirstTurn(request) ? { calls: briefs } : verdicts(request);
}

/** `files` are committed on main, and `a.ts` is the change. */
export function changed(files: Files, place: Project = project()) {
  return place.write(files).commit().write({ 'a.ts': 'enqueue(job);\n' });
}

/** The packed prosecheck, with the real Claude Code and a scripted model. */
export async function evaluator(model: Model) {
  const [{ prosecheck }, claude] = await Promise.all([packedProduct(), mockedClient('claude', model)]);
  const run = (place: Project, args: string[], env: Variables = {}) =>
    claude.run(place, [prosecheck, ...args], { env });
  const lint = async (place: Project, flags: string[] = [], env: Variables = {}) => {
    const result = await run(place, ['lint', '--format', 'json', ...flags], env);
    return { ...result, report: JSON.parse(result.stdout || 'null') };
  };
  return { claude, run, lint };
}
