import path from 'node:path';

import { relativePath } from '../lib/fs/paths.ts';
import { prepareHeapFor } from '../lib/memory.ts';
import { compareText, truncate } from '../lib/text.ts';
import { messageOf } from '../model/errors.ts';
import type { Finding } from '../model/finding.ts';
import { explainNotInstalled, type Explanation } from '../model/reasons.ts';
import type { TestList } from '../model/test-list.ts';
import type { Adapter, ParseInput, ToolReport } from './adapter.ts';

export interface Verdict extends Explanation {
  readonly passed: boolean;
  /** Their files are named from the project root, and they are sorted by file, line and column. */
  readonly findings: readonly Finding[];
  readonly tests?: TestList | undefined;
  /** Whether the parser recognized the output. */
  readonly isRecognized: boolean;
}

export function compareFindings(a: Finding, b: Finding): number {
  const byPosition =
    compareText(a.file ?? '', b.file ?? '') || (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0);
  return byPosition || compareText(a.rule, b.rule) || compareText(a.message, b.message);
}

function fromRoot({ findings, tests }: ToolReport, cwd: string, root: string): Pick<Verdict, 'findings' | 'tests'> {
  const names = new Map<string, string>();
  const nameOf = (file: string): string => {
    const name = names.get(file) ?? relativePath(root, path.resolve(cwd, file));
    names.set(file, name);
    return name;
  };
  const renamed = findings.map((finding) => {
    const { test } = finding;
    const file = finding.file === null ? null : nameOf(finding.file);
    if (!test?.thrownAt) return file === finding.file ? finding : { ...finding, file };
    const thrownAt = { ...test.thrownAt, file: nameOf(test.thrownAt.file) };
    const isElsewhere = thrownAt.file !== file || thrownAt.line !== finding.line;
    return { ...finding, file, test: { ...test, thrownAt: isElsewhere ? thrownAt : undefined } };
  });
  return {
    findings: renamed.toSorted(compareFindings),
    tests: tests && Object.fromEntries(Object.entries(tests).map(([file, own]) => [file && nameOf(file), own])),
  };
}

/** A failure that the findings do not account for, if there is one. */
function failureOf(adapter: Adapter, exitCode: number, { incomplete, findings }: ToolReport): Explanation {
  if (typeof incomplete === 'object') return explainNotInstalled(incomplete);
  if (incomplete !== undefined || exitCode === 0) return { reason: incomplete };
  if (!(adapter.findingExitCodes ?? [1]).includes(exitCode)) {
    return { reason: `${adapter.name} crashed with exit code ${exitCode}`, reasonCode: 'crashed' };
  }
  const isExplained = findings.some(({ gates }) => gates);
  return { reason: isExplained ? undefined : `${adapter.name} exited with code ${exitCode}, and no finding says why` };
}

/** The verdict on a tool's output. It never throws, and passes only what it fully understands. */
export function verdictOf(adapter: Adapter, input: ParseInput, root: string): Verdict {
  const { exitCode } = input;
  if (!adapter.parse) {
    return {
      passed: exitCode === 0,
      findings: [],
      isRecognized: true,
      reason: exitCode === 0 ? undefined : `exited with code ${exitCode}`,
    };
  }
  try {
    prepareHeapFor(input.text.length);
    const report = adapter.parse(input);
    const failure = failureOf(adapter, exitCode, report);
    const { findings, tests } = fromRoot(report, input.cwd, root);
    return {
      passed: failure.reason === undefined && !findings.some(({ gates }) => gates),
      findings,
      tests,
      ...failure,
      isRecognized: true,
    };
  } catch (error) {
    const cause =
      error instanceof SyntaxError || input.text.trim() === ''
        ? 'printed no report'
        : `printed output that checkride does not recognize (${truncate(messageOf(error), 200)})`;
    return {
      passed: false,
      findings: [],
      isRecognized: false,
      reason: `${adapter.name} exited with code ${exitCode} and ${cause}`,
      reasonCode: 'crashed',
    };
  }
}
