import fs from 'node:fs';
import path from 'node:path';

import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { type Finding, locationOf } from '../../src/model/finding.ts';
import type { ParseInput } from '../../src/tools/adapter.ts';
import type { Verdict } from '../../src/tools/verdict.ts';
import { IS_LONG_RUN } from '../support/long-run.ts';
import { fixturesOf, folderOf, judge, PARSING_ADAPTERS } from './fixtures.ts';

const SAMPLING = { seed: 10, numRuns: IS_LONG_RUN ? 5000 : 150 };

const oneLine = (text: string): string => text.replaceAll('\n', String.raw`\n`);

function describeFinding(finding: Finding): string {
  const { gates, rule, message } = finding;
  return [gates ? 'gates' : 'warns', locationOf(finding) || '-', rule, oneLine(message)].join('  ');
}

function describeVerdict({ passed, reason, findings }: Verdict): string {
  const outcome = reason === undefined ? (passed ? 'passes' : 'fails') : `is incomplete: ${oneLine(reason)}`;
  return [outcome, ...findings.map(describeFinding)].join('\n  ');
}

const NOISE = fc.oneof(
  fc.string({ unit: 'binary', minLength: 1 }),
  fc.constantFrom('\n', '\0', '\uFFFD', '"', '{', ']', 'null', 'panic: oh no\n', '\u001B[31m'),
);

const linesOf = (text: string): string[] => text.match(/[^\n]+\n/g) ?? [];

/** What a full disk, a kill or a second writer does to output. */
function mangled(text: string) {
  // Few offsets start a line, and a parser is most easily misled there.
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const offset = fc.oneof({ weight: 3, arbitrary: fc.nat(text.length) }, fc.constantFrom(...starts));
  return fc.oneof(
    offset.map((end) => text.slice(0, end)),
    offset.map((start) => text.slice(start)),
    fc.tuple(offset, NOISE).map(([at, noise]) => text.slice(0, at) + noise + text.slice(at)),
    fc.tuple(offset, fc.nat(40)).map(([at, length]) => text.slice(0, at) + text.slice(at + length)),
    fc.nat(starts.length - 1).map((line) => text.slice(0, starts[line]) + text.slice(starts[line + 1] ?? text.length)),
    fc.constantFrom('', '{}', '[]', 'null', text + text),
  );
}

/** One stream is damaged at a time. */
function mangledInput(input: ParseInput): fc.Arbitrary<ParseInput> {
  const others = (['stderr', 'stdout'] as const).filter((stream) => input[stream]);
  return fc.oneof(
    { weight: 3, arbitrary: mangled(input.text).map((text) => ({ ...input, text })) },
    ...others.map((stream) => mangled(input[stream] ?? '').map((text) => ({ ...input, [stream]: text }))),
  );
}

/**
 * The gating findings that a copy has lost. No parser can see damage inside a path or a message, so a finding may come
 * back altered. It must then still gate, resemble what it was, and be new, so that a baseline would not mask it.
 */
function lostFindings(whole: Verdict, copy: Verdict): string[] {
  const gating = ({ findings }: Verdict) => findings.filter(({ gates }) => gates);
  const known = new Set(gating(whole).map(describeFinding));
  const intact = gating(copy).map(describeFinding);
  const altered = gating(copy).filter((finding) => !known.has(describeFinding(finding)));
  const take = (list: unknown[], index: number): boolean => index >= 0 && list.splice(index, 1).length > 0;
  const resembling = ({ file, rule, message }: Finding): number =>
    altered.findIndex((other) => other.file === file || other.rule === rule || other.message === message);
  return gating(whole)
    .filter((finding) => !take(intact, intact.indexOf(describeFinding(finding))))
    .filter((finding) => !take(altered, resembling(finding)))
    .map(describeFinding);
}

/** Whether the tool could have printed `copy`, which has `lost` fewer findings than `whole`. */
type CouldPrint = (whole: string, copy: string, lost: number) => boolean;

/** Nothing has changed, except that some matches of `record` are gone. */
const recordsGone =
  (record: RegExp): CouldPrint =>
  (whole, copy) =>
    copy.replace(record, '') === whole.replace(record, '') &&
    (copy.match(record) ?? []).every((each) => whole.match(record)?.includes(each));

/** A line ends in free text, so two that ran together read as one. Each lost finding must have taken a line with it. */
const linesGone: CouldPrint = (whole, copy, lost) =>
  copy.endsWith('\n') && lost <= linesOf(whole).length - linesOf(copy).length;

/** The formats with no count and no closing line, and the only loss that each may overlook. */
const UNCOUNTED: Readonly<Record<string, CouldPrint>> = {
  'cargo-machete dead': linesGone,
  'clippy lint': recordsGone(/^\{"reason":"compiler-(message|artifact)".*\n/gm),
  'gofmt format': recordsGone(/^(diff .*\n--- .*\n\+\+\+ .*\n)?@@ .*\n([-+ \\].*\n)+/gm),
  'staticcheck lint': recordsGone(/^.*\n/gm),
  'typos spell': recordsGone(/^.*\n/gm),
  'isort format': linesGone,
  'prettier format': linesGone,
  'publint publint': linesGone,
  'rustfmt format': linesGone,
  'shfmt format': linesGone,
  'tsc types': linesGone,
  'vue-tsc types': linesGone,
  'nuxt types': linesGone,
};

/** Some tools print each element of a JSON array on its own line. `counts.test.ts` covers those that also count them. */
const JSON_ELEMENTS = recordsGone(/^ *\{.*\},\n/gm);

describe.each(PARSING_ADAPTERS.map((adapter) => [adapter.name, adapter.slot, adapter] as const))(
  '%s in %s',
  (name, slot, adapter) => {
    const fixtures = fixturesOf(adapter);
    const couldPrint = adapter.output.format === 'json' ? JSON_ELEMENTS : UNCOUNTED[`${name} ${slot}`];
    const failing = fixtures.filter(({ isClean }) => !isClean);

    /** For a tool that exits 0 with findings, an empty report is how it says "clean". */
    const isSilence = ({ exitCode, text }: ParseInput): boolean =>
      exitCode === 0 &&
      (['', '[]'].includes(text.trim()) ||
        fixtures.some(({ isClean, input }) => isClean && input.text.trim() === text.trim()));

    test('has real output to be tested on', () => {
      expect(failing).not.toEqual([]);
    });

    test.each(fixtures)('$file passes only if it is clean', ({ isClean, input }) => {
      expect(judge(adapter, input).passed).toBe(isClean);
    });

    test('gives each fixture its expected verdict', () => {
      const actual = fixtures.map(({ file, input }) => `${file} ${describeVerdict(judge(adapter, input))}\n`).join('');
      const expected = path.join(folderOf(adapter), `expected.${slot}.txt`);
      // A file snapshot would write a missing file and pass, with nobody having read it.
      if (process.env['CHECKRIDE_TEST_RECORD'] === '1') fs.writeFileSync(expected, actual);
      const recorded = fs.existsSync(expected) ? fs.readFileSync(expected, 'utf8') : '';
      expect(actual, 'See test/fixtures/README.md').toBe(recorded);
    });

    test.each(failing.filter(({ input }) => judge(adapter, input).reason === undefined))(
      '$file is incomplete or keeps its findings, however it is cut or mangled',
      async ({ input }) => {
        const whole = judge(adapter, input);
        await fc.assert(
          fc.property(mangledInput(input), (copy) => {
            const verdict = judge(adapter, copy);
            if (verdict.reason !== undefined || isSilence(copy)) return;
            const lost = lostFindings(whole, verdict);
            const isUnknowable = copy.text !== input.text && couldPrint?.(input.text, copy.text, lost.length);
            expect(isUnknowable ? [] : lost).toEqual([]);
          }),
          SAMPLING,
        );
      },
    );

    test.each(failing.filter(({ input }) => input.exitCode === 0))(
      '$file never passes, however it is cut or mangled',
      async ({ input }) => {
        await fc.assert(
          fc.property(mangled(input.text), (text) => {
            const copy = { ...input, text };
            expect(judge(adapter, copy).passed && !isSilence(copy)).toBe(false);
          }),
          SAMPLING,
        );
      },
    );
  },
);
