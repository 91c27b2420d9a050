import fs from 'node:fs';

import { type Baseline, newEntries, NO_BASELINE } from '../../src/baseline/entry.ts';
import { formatBaseline } from '../../src/baseline/format.ts';
import { pairFindings } from '../../src/baseline/matching/match.ts';
import { TokenizedFile } from '../../src/baseline/matching/source.ts';
import { withRecorded } from '../../src/baseline/record.ts';
import { BaselineSession } from '../../src/baseline/session.ts';
import { parseOrThrow, readBaselineText } from '../../src/baseline/store.ts';
import { type Finding, locationOf } from '../../src/model/finding.ts';
import type { Outcome } from '../../src/model/plan.ts';
import { BASELINE } from './legacy-repo.ts';
import { cleanEnv, Project } from './project.ts';

const candidates = Array.from({ length: 3000 }, (_, index) => `w${index}`);
const { bytes } = new TokenizedFile(candidates.join(' '));
/** No two of these share a byte, so that a test's counts of words are exact. */
const WORDS = [...new Map(candidates.map((word, index) => [bytes[index + 6], word])).values()];

/** Each number becomes a word of its own, and `3-5` becomes three. */
export function words(template: string) {
  return template.replaceAll(/(\d+)(?:-(\d+))?/g, (_, from, to = from) => WORDS.slice(+from, +to + 1).join(' '));
}

export function finding(fields: Partial<Finding> = {}): Finding {
  return { file: 'a.js', line: 1, rule: 'at', message: 'No.', gates: true, ...fields };
}

export function outcomeOf(findings: Finding[], fields: object = {}, check: object = {}): Outcome {
  const status = findings.length > 0 ? 'failed' : 'passed';
  // The tool "started" a moment from now, so that no file counts as saved since.
  return Object({
    check: { name: 'lint', baselinable: true, ...check },
    status,
    findings,
    durationMs: -1000,
    ...fields,
  });
}

export const entry = (file: string, id: string, text = 'at:No.', marks = '') => ({ file, text, marks, id });

/** A project with no tool, which makes these tests quick: each `@` or `#` in a `.js` file is a finding. */
export class Marked extends Project {
  readonly context = { cwd: this.dir, env: cleanEnv() };

  /** `null` deletes a file. */
  put(templates: Record<string, string | null>) {
    for (const [file, template] of Object.entries(templates)) {
      if (template === null) this.remove(file);
      else this.write({ [file]: words(template) });
    }
    return this;
  }

  findings() {
    const files = fs.globSync('**/*.js', { cwd: this.dir }).toSorted();
    const inLine = (file: string, text: string, line: number) =>
      [...text.matchAll(/[@#]/g)].map(({ 0: mark, index }) =>
        finding({ file, line, column: index + 1, rule: mark === '@' ? 'at' : 'style/hash' }),
      );
    return files.flatMap((file) =>
      this.read(file)
        .split('\n')
        .flatMap((text, index) => inLine(file, text, index + 1)),
    );
  }

  async entries(findings = this.findings()) {
    return newEntries((await pairFindings(this.context, [], findings)).newFindings);
  }

  baseline() {
    return parseOrThrow(readBaselineText(this.dir));
  }

  save(baseline: Baseline) {
    return this.write({ [BASELINE]: formatBaseline(baseline, '  ') });
  }

  async record(before: Baseline = NO_BASELINE) {
    return this.save(await withRecorded(this.context, before, [outcomeOf(this.findings())]));
  }

  open() {
    return BaselineSession.open(this.context, this.path('.state'));
  }

  /** Masks and closes, as a run does. `fresh` are the locations of the new findings. */
  async lint(outcome = outcomeOf(this.findings()), mayRatchet = true) {
    const session = await this.open();
    const masked = await session.mask(outcome);
    return { fresh: masked.findings.map(lineOf), lines: await session.close([masked], mayRatchet) };
  }
}

export const lineOf = (one: Finding) => locationOf({ ...one, column: undefined });

export const marked = (templates: Record<string, string> = {}) => new Marked().put(templates);

/** The locations of the findings that are new after the edit. */
export async function freshAfter(repo: Marked, edit: Record<string, string | null>, entries = repo.entries()) {
  const { newFindings } = await pairFindings(repo.context, await entries, repo.put(edit).findings());
  return newFindings.map(({ finding: one }) => lineOf(one));
}

export const filesOf = (baseline: Baseline, check = 'lint') => (baseline.get(check) ?? []).map(({ file }) => file);
