import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { readText } from '../../lib/fs/files.ts';
import { plural } from '../../lib/text.ts';
import { isRecord, parsedJson } from '../../lib/unknown.ts';
import { throwIfInterrupted } from '../../model/errors.ts';
import type { Output } from '../../model/io.ts';
import { workingDir } from '../paths.ts';
import { withAttachments } from './attach.ts';
import { timeoutSecondsFor } from './calls.ts';
import { briefText, INSTRUCTIONS } from './prompt.ts';
import type { Judgements, JudgeRequest } from './request.ts';
import { isVerdict, type Judgement, judgementOf } from './verdict.ts';

const POLL_MS = 100;
/** A file that is still being written looks malformed, so it counts as malformed only once unchanged for this long. */
const SETTLE_MS = 2000;

const EXAMPLE = {
  ruleId: "<the rule's id>",
  status: '<pass, warn or fail>',
  headline: '<the reason, in one sentence>',
  comments: [{ message: '<what to change>', file: '<from the project root>', line: 1 }],
};

interface VerdictFile {
  readonly ruleId: string;
  readonly file: string;
}

function howToAnswer(verdictFiles: readonly VerdictFile[]): string {
  return `# Your answer

Write one JSON file for each rule, shaped like ${JSON.stringify(EXAMPLE)}. These are the only files you may write:

${verdictFiles.map(({ ruleId, file }) => `- ${ruleId}: ${file}`).join('\n')}
`;
}

function judgementIn(text: string, ruleId: string, root: string): Judgement {
  const answer = parsedJson(text);
  return isRecord(answer)
    ? judgementOf(ruleId, [{ ruleId, ...answer }], root)
    : { kind: 'malformed', message: 'The answer was malformed: its file is not a JSON object.' };
}

async function awaitVerdict(
  { project, io }: JudgeRequest,
  { ruleId, file }: VerdictFile,
  seconds: number,
): Promise<Judgement> {
  const deadline = seconds === 0 ? Infinity : Date.now() + seconds * 1000;
  let seen: { text: string | undefined; since: number } = { text: undefined, since: 0 };
  for (;;) {
    throwIfInterrupted(io.signal);
    const text = readText(file);
    if (text !== seen.text) seen = { text, since: Date.now() };
    const judgement = text ? judgementIn(text, ruleId, project.root) : undefined;
    const isLate = Date.now() >= deadline;
    const hasStoppedChanging = Date.now() - seen.since > SETTLE_MS;
    if (judgement && (isVerdict(judgement) || isLate || hasStoppedChanging)) return judgement;
    if (isLate)
      return { kind: 'timeout', message: `No verdict file came: timed out after ${seconds}s. Raise "timeout".` };
    await sleep(POLL_MS);
  }
}

/** Prints a prompt for an agent that is already running, and waits for the files that it asks for. */
export function judgeByUserPrompt(request: JudgeRequest, output: Output): Promise<Judgements> {
  const { project, io, rules } = request;
  // The directory is this run's own, so no verdict of another run can be taken for one of these.
  return withAttachments(workingDir(project.root), async (attach, directory) => {
    const verdictFiles = rules.map(({ rule }, index) => ({
      ruleId: rule.id,
      file: path.join(directory, `verdict-${index + 1}.json`),
    }));
    output.write(
      `${INSTRUCTIONS}\n\n${briefText(await request.briefFor(rules), attach)}\n\n${howToAnswer(verdictFiles)}`,
    );
    const seconds = timeoutSecondsFor([rules], project.settings);
    io.stderr.write(
      `Waiting ${seconds === 0 ? '' : `up to ${seconds}s `}for ${plural(rules.length, 'verdict file')}.\n`,
    );
    const pairs = verdictFiles.map(
      async (verdictFile) => [verdictFile.ruleId, await awaitVerdict(request, verdictFile, seconds)] as const,
    );
    return new Map(await Promise.all(pairs));
  });
}
