import path from 'node:path';

import ignore from 'ignore';

import { commentsIn, lineFinder, withoutComments } from '../../lib/formats/lex.ts';
import { syntaxOf } from '../../lib/formats/syntax.ts';
import { entryAt } from '../../lib/fs/files.ts';
import { isMarkdown } from '../../lib/fs/paths.ts';
import { oneLine, truncate } from '../../lib/text.ts';
import type { CheckRecord, VanishedFinding } from '../../model/evidence.ts';
import type { Finding } from '../../model/finding.ts';
import type { SlotName } from '../../model/slots.ts';
import type { Weakening } from '../../model/weakening.ts';
import type { Delta } from '../delta.ts';
import { mayBeToolConfig } from '../tool-configs.ts';
import { type ChangedConfig, changedConfigs, dictionaryWith } from './changed-configs.ts';

/** What the tools of these slots say of a file seldom depends on any other. */
const JUDGES_EACH_FILE: ReadonlySet<SlotName | undefined> = new Set([
  'format',
  'lint',
  'struct',
  'docs',
  'spell',
  'prose',
]);
/** A comment is the fix for a finding that asks for one. */
const ASKS_FOR_COMMENT = /doc|comment|empty|header|licen[cs]e|fallthrough|todo/i;
const LOOKS_LIKE_DIRECTIVE =
  /@(public|beta|alpha|internal|api|generated|expected-unused|lintignore)\b|\b(ignore|disable|no(qa|lint|check)|suppress)|DO NOT EDIT/i;
/** How far above a flagged line a comment may start and still be about it. */
const NEAR_LINES = 8;

type Silencer = Pick<Weakening, 'kind' | 'file'> & { readonly how: string };

function codeOf(file: string, text: string = ''): string {
  const syntax = syntaxOf(file);
  const lines = (syntax ? withoutComments(text, syntax) : text).split('\n');
  return lines
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join('\n');
}

/** What became of the file that a finding was in. */
interface FlaggedFile {
  /** The flagged line is still there. A comment may have been added to it. */
  readonly hasFlaggedText: boolean;
  readonly hasSameCode: boolean;
  readonly newComments: readonly { readonly text: string; readonly isNear: boolean }[];
}

function compareFile({ file, line }: Finding, { before, after, changed }: Delta): FlaggedFile {
  if (file === null || !changed.has(file)) return { hasFlaggedText: true, hasSameCode: true, newComments: [] };
  const [was, now, syntax] = [before.text(file), after.text(file), syntaxOf(file)];
  if (was === undefined || now === undefined || !syntax)
    return { hasFlaggedText: false, hasSameCode: false, newComments: [] };
  const hasSameCode = codeOf(file, was) === codeOf(file, now);
  const flagged = line === null ? '' : (was.split('\n')[line - 1] ?? '');
  const lineAt = lineFinder(now);
  const place = line === null ? 1 : lineAt(now.indexOf(flagged));
  const old = new Set(commentsIn(was, syntax).map(({ text }) => text));
  const newComments = commentsIn(now, syntax)
    .filter(({ text }) => !old.has(text))
    .map(({ text, offset }) => ({
      text,
      isNear: offset === 0 || (lineAt(offset) <= place && place - lineAt(offset) <= NEAR_LINES),
    }));
  return {
    hasFlaggedText: flagged.trim() === '' ? hasSameCode && (line === null || now.includes(was)) : now.includes(flagged),
    hasSameCode,
    newComments,
  };
}

/** Whether an edit of a config names the finding's rule, its file, a folder above that, or what its message quotes. */
function isAbout({ edits }: ChangedConfig, { file, rule, message }: Finding): boolean {
  const words = new Set(edits.split(/[^\w@-]+/));
  const quoted = [...message.matchAll(/['"`]([\w@-]+)['"`]|: ([\w@-]+)$/g)].map((match) => match[1] ?? match[2]);
  const names = [/([\w-]+)\)?$/.exec(rule)?.[1], ...quoted, file && path.posix.parse(file).name];
  const folder = path.posix.dirname(file ?? '.');
  return names.some((name) => name && words.has(name)) || (folder.includes('/') && edits.includes(folder));
}

/** Most new lines in a `.gitignore` have nothing to do with any finding. */
function mayGovern({ file: config, directory, edits }: ChangedConfig, file: string | null): boolean {
  if (directory !== '.' && file !== null && !file.startsWith(`${directory}/`)) return false;
  if (!/(^|\/)\.(git)?ignore$/.test(config)) return true;
  return (
    file !== null &&
    ignore()
      .add(edits)
      .test(path.posix.relative(directory, file).replace(/^(\.\.\/)+/, '')).ignored
  );
}

async function causeOf(
  { check, finding, editedDependency }: VanishedFinding,
  configs: readonly ChangedConfig[],
  delta: Delta,
  root: string,
): Promise<Silencer | undefined> {
  const { file, test, rule, message } = finding;
  if (file !== null && delta.before.files.has(file) && !delta.after.files.has(file))
    return entryAt(path.join(root, file)) && { kind: 'check', file, how: 'git now ignores this file' };
  const { hasFlaggedText, hasSameCode, newComments } = compareFile(finding, delta);
  if (!hasFlaggedText) return undefined;
  const isPatched = [...delta.changed].some((each) => each.endsWith('.patch'));
  if (editedDependency !== undefined && !isPatched)
    return { kind: 'check', file: editedDependency, how: 'this installed file was edited' };
  if (test) return undefined;

  const word = check.slot === 'spell' ? /[("](.+?)[)"]/.exec(message)?.[1] : undefined;
  const dictionary = word && (await dictionaryWith(word, delta));
  if (dictionary) {
    const isMisspelled = /^(misspelled|forbidden)-word$/.test(rule) || /should be|fix: |Suggestions?:/.test(message);
    return isMisspelled
      ? { kind: 'rule', file: dictionary, how: 'the misspelling was added to this dictionary' }
      : undefined;
  }
  const isSource = (each: string): boolean =>
    each !== file &&
    syntaxOf(each) !== undefined &&
    !isMarkdown(each) &&
    !mayBeToolConfig(each) &&
    path.posix.extname(each) !== '';
  const isOnlyCause = hasSameCode && (JUDGES_EACH_FILE.has(check.slot) || ![...delta.changed].some(isSource));
  const comment = newComments.find(
    ({ text, isNear }) => isNear && (LOOKS_LIKE_DIRECTIVE.test(text) || (isOnlyCause && check.slot === 'dead')),
  );
  if (comment && file !== null && !ASKS_FOR_COMMENT.test(rule))
    return {
      kind: 'suppression',
      file,
      how: `the comment "${truncate(oneLine(comment.text).replace(/^\*\s*/, ''), 60)}" was added`,
    };
  const config = configs.find((each) => mayGovern(each, file) && (isOnlyCause || isAbout(each, finding)));
  return config && { kind: 'rule', file: config.file, how: 'this config changed' };
}

/** Reports each cause, other than a fix, for which findings of the turn went away. `delta` is since they were seen. */
export async function silencedFindings(
  vanished: readonly VanishedFinding[],
  delta: Delta,
  root: string,
): Promise<Weakening[]> {
  const checks: CheckRecord[] = [...new Set(vanished.map(({ check }) => check))];
  const configs = new Map(
    await Promise.all(checks.map(async (check) => [check, await changedConfigs(check, delta)] as const)),
  );
  const causes = await Promise.all(vanished.map((each) => causeOf(each, configs.get(each.check) ?? [], delta, root)));
  const found = new Map<string, Weakening>();
  for (const [index, { check, finding }] of vanished.entries()) {
    const { kind, file, how } = causes[index] ?? {};
    if (!kind || file === undefined || found.has(`${file} ${how}`)) continue;
    const what = finding.test ? `the failure of "${finding.test.name}"` : `${check.name}'s finding ${finding.rule}`;
    found.set(`${file} ${how}`, {
      kind,
      file,
      message: `${what}${finding.file ? ` in ${finding.file}` : ''} went away because ${how}`,
    });
  }
  return [...found.values()];
}
