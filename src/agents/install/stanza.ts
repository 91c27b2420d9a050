import { sha256 } from '../../lib/digest.ts';
import { lineEndingOf } from '../../lib/text.ts';
import { UserError } from '../../model/errors.ts';
import { BASELINE_FILE, OUT_DIR } from '../../model/names.ts';
import type { CliInvocation } from './invocation.ts';

export const AGENTS_FILE = 'AGENTS.md';

const WIDTH = 80;
const BEGIN = /(?<=^\uFEFF?)<!-- checkride:begin(?: hash=(\d+))? -->[ \t]*(?=\r?$)/gm;
const END = /^<!-- checkride:end -->/gm;

/** The notes follow the paragraph that starts with this. Users' files hold it, so it is part of the format. */
const LAST_PARAGRAPH_MARKER = 'Fix the code';

/** Fills lines as a formatter would, never inside a code span. */
function wrap(paragraph: string): string {
  const lines: string[] = [];
  for (const word of paragraph.match(/(?:`[^`]*`|\S)+/g) ?? []) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && joined.length <= WIDTH) lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  return lines.join('\n');
}

/** The hash ignores whitespace, which a formatter may change. It is decimal, so that a spelling check skips it. */
function hashOf(body: string): string {
  return String(Number.parseInt(sha256(body.replaceAll(/\s/g, '')).slice(0, 12), 16));
}

/** Renders the stanza, our section of `AGENTS.md`. It has no list, which would have to match the user's list style. */
export function renderStanza({ check, cli }: CliInvocation, notes: readonly string[]): string {
  const paragraphs = [
    '<!-- cspell:ignore checkride pnpm -->',
    '## Definition of done',
    `Work is done when \`${check}\` exits 0. While you work, narrow it with \`${cli} --changed\` or \`${cli} --only lint\`, and let \`${cli} fix\` mend what it can. Where a stop hook is set up, it runs the full check as you finish; otherwise run it yourself.`,
    `A red run prints its first findings. \`${OUT_DIR}/summary.json\` lists each check and the file that holds its full output, and \`${cli} triage\` names the likely root cause.`,
    `${LAST_PARAGRAPH_MARKER}, never the check: do not add to \`${BASELINE_FILE}\`, turn off a rule, lower a threshold, suppress a finding, or skip or delete a test to get to green. If a check is wrong, say so.`,
    ...notes,
  ];
  const body = `\n${paragraphs.map(wrap).join('\n\n')}\n\n`;
  return `<!-- checkride:begin hash=${hashOf(body)} -->\n${body}<!-- checkride:end -->`;
}

/** Adds a paragraph at the end of a Markdown file, or starts the file with a title. */
export function appendParagraph(text: string | undefined, title: string, paragraph: string): string {
  const start = text === undefined || text.trim() === '' ? `# ${title}\n` : text;
  const eol = lineEndingOf(start);
  const gap = /\n\r?\n$/.test(start) ? '' : eol.repeat(start.endsWith('\n') ? 1 : 2);
  return `${start}${gap}${paragraph.replaceAll('\n', eol)}${eol}`;
}

interface StanzaSpan {
  readonly start: number;
  readonly end: number;
  readonly body: string;
  readonly hash: string | undefined;
}

function findStanza(text: string): StanzaSpan | undefined {
  const [begin, ...moreBegins] = text.matchAll(BEGIN);
  const [end, ...moreEnds] = text.matchAll(END);
  if (!begin && !end) return undefined;
  if (!begin || !end || end.index < begin.index || moreBegins.length + moreEnds.length > 0) {
    throw new UserError(
      `${AGENTS_FILE} must hold one "<!-- checkride:begin -->" line and, after it, one "<!-- checkride:end -->" line. Mend or delete the markers, then run the command again.`,
    );
  }
  const body = text.slice(begin.index + begin[0].length, end.index);
  return { start: begin.index, end: end.index + end[0].length, body, hash: begin[1] };
}

/** The stanza that a file holds, with its markers. */
export function stanzaIn(text: string): string | undefined {
  const found = findStanza(text);
  return found && text.slice(found.start, found.end);
}

/** The paragraphs that `renderStanza` was given as notes, if the stanza is as we wrote it. */
export function notesIn(text: string): string[] {
  const found = findStanza(text);
  if (!found || found.hash !== hashOf(found.body)) return [];
  const paragraphs = found.body.trim().split(/\r?\n\s*\n/);
  const lastBuiltIn = paragraphs.findIndex((paragraph) => paragraph.startsWith(LAST_PARAGRAPH_MARKER));
  return lastBuiltIn === -1 ? [] : paragraphs.slice(lastBuiltIn + 1);
}

/** Puts the stanza in place of the old one, or at the end. One that the user has edited needs `force`. */
export function withStanza(text: string | undefined, stanza: string, force: boolean): string {
  const found = text === undefined ? undefined : findStanza(text);
  if (text === undefined || !found) return appendParagraph(text, 'Agent instructions', stanza);
  const isEdited = found.body.trim() !== '' && found.hash !== hashOf(found.body);
  if (isEdited && !force) {
    throw new UserError(
      `${AGENTS_FILE}: the text between the checkride markers was edited, so nothing was written. Move your edits outside the markers and pass --force, which discards what is inside them.`,
    );
  }
  if (!isEdited && found.hash === findStanza(stanza)?.hash) return text;
  return text.slice(0, found.start) + stanza.replaceAll('\n', lineEndingOf(text)) + text.slice(found.end);
}
