import { parse } from 'shell-quote';
import { expect, test } from 'vitest';

import { CHECKRIDE } from '../../src/cli/checkride.ts';
import { flagsOf } from '../../src/cli/flags.ts';
import { PROSECHECK } from '../../src/cli/prosecheck.ts';
import type { Program } from '../../src/commands/command.ts';
import { PAGES, tokensOf } from '../support/docs.ts';
import { project } from '../support/project.ts';

const PROGRAMS = [CHECKRIDE, PROSECHECK];
const PLACEHOLDER = 'PLACEHOLDER';
const anywhere = project();

/** The real command line, with commands that do nothing. Prose often leaves operands out, so any will do. */
function parsingOnly(program: Program): Program {
  const commands = Object.entries(program.commands).map(([name, entry]) => {
    const load = async () => {
      const { command } = await entry.load();
      return { command: { ...command, words: command.words && (() => ({})), run: async () => ({ exitCode: 0 }) } };
    };
    return [name, { ...entry, load }];
  });
  return { ...program, commands: Object.fromEntries(commands) };
}

/** What the parser says against a command line in prose. A flag may be named with a placeholder, or with no value. */
async function objectionTo(program: Program, line: string) {
  const plain = line.replaceAll(/<[^>]+>(\/<[^>]+>)?/g, PLACEHOLDER).replaceAll(/[[\]]/g, '');
  const objections = await Promise.all(
    (/\S+\|\S+/.exec(plain)?.[0].split('|') ?? ['']).map(async (choice) => {
      const words = parse(plain.replace(/\S+\|\S+/, choice), (name) => name).filter((word) => typeof word === 'string');
      const { stderr } = await anywhere.cli(words, { program: parsingOnly(program) });
      return stderr.includes(`not "${PLACEHOLDER}"`) || stderr.includes('needs a value') ? '' : stderr;
    }),
  );
  return objections.join('');
}

const spansIn = (page: string) =>
  tokensOf(page).flatMap(({ children }) =>
    (children ?? []).flatMap(({ type, content }) => (type === 'code_inline' ? content : [])),
  );

/** A span that names a program, or that starts with a command and goes on, as `init --baseline` does. */
function commandLineIn(page: string, span: string): [Program, string] | undefined {
  const [, name, rest] = /^(?:mise exec -- |pnpm exec |node_modules\/\.bin\/)?(\w+) (.+)/.exec(span) ?? [];
  const named = PROGRAMS.find((program) => program.name === name);
  if (named) return [named, rest];
  const ofPage = page.endsWith('prosecheck.md') ? PROSECHECK : CHECKRIDE;
  const startsCommand = Object.keys(ofPage.commands).some((command) => span.startsWith(`${command.split(' ')[0]} `));
  return startsCommand ? [ofPage, span] : undefined;
}

test('the parser that checks the manual refuses what the real one does', async () => {
  expect(await objectionTo(CHECKRIDE, 'init --lang ts|cobol')).toContain('not "cobol"');
  expect(await objectionTo(CHECKRIDE, 'guard --since <ref>')).toContain('Unknown flag --since');
  expect(await objectionTo(PROSECHECK, 'judge')).toContain('Unknown command');
});

test('every command line in prose and tables parses', async () => {
  const lines = PAGES.flatMap((page) => spansIn(page).map((span) => ({ page, span, line: commandLineIn(page, span) })));
  const results = await Promise.all(
    lines.flatMap(({ page, span, line }) =>
      line ? objectionTo(...line).then((objection) => objection && `${page}: ${span}: ${objection}`) : [],
    ),
  );
  expect(results.length).toBeGreaterThan(50);
  expect(results.filter(Boolean)).toEqual([]);
});

async function everyFlag() {
  const entries = PROGRAMS.flatMap(({ commands }) =>
    Object.values(commands).filter((entry, at) => at === 0 || entry.summary),
  );
  const commands = await Promise.all(entries.map(({ load }) => load()));
  return [...new Set(commands.flatMap(({ command }) => flagsOf(command).map(({ name }) => name)))];
}

const flagsIn = (text: string) => text.match(/(?<=(?:^|[\s`[])--(?:no-)?)(?!no-)[a-z][\w-]*/g) ?? [];

test('a flag that starts a row of a table exists, and the manual names every flag', async () => {
  const real = ['help', 'version', ...(await everyFlag())].map((name) => name.replace(/^no-/, ''));
  const rowHeads = PAGES.flatMap((page) =>
    tokensOf(page).filter((_token, at, tokens) => tokens[at - 2]?.type === 'tr_open'),
  );
  const tabled = rowHeads.flatMap(({ content }) => (content.startsWith('`--') ? flagsIn(content) : []));
  expect(tabled.filter((name) => !real.includes(name))).toEqual([]);
  const named = PAGES.flatMap((page) => tokensOf(page).flatMap(({ content }) => flagsIn(content)));
  expect(real.filter((name) => !named.includes(name))).toEqual([]);
});
