import path from 'node:path';

import * as z from 'zod';

import { validate } from '../config/validate.ts';
import { writeAtomic } from '../lib/fs/files.ts';
import { jsonText } from '../lib/text.ts';
import type { Io, IoOptions } from '../model/io.ts';
import { claimReportFile } from '../report/report-file.ts';
import { styleFor } from '../report/terminal/style.ts';
import { type DispatchShape, type Format, FORMATS, type JudgeName, JUDGES } from './choices.ts';
import { evaluate } from './evaluate.ts';
import { scopeFilter } from './filters.ts';
import { hashCheck } from './hash-check.ts';
import { openProject, type Project } from './project.ts';
import { exitCodeOf, type LintReport, reportOf, type RuleOutcome } from './report/report.ts';
import { sarifOf } from './report/sarif.ts';
import { stylishOf } from './report/stylish.ts';
import { noRulesNote, readRules, selectRules } from './rules/load.ts';
import { isJudged, type Rule } from './rules/rule.ts';

export interface LintOptions extends IoOptions {
  /** The config's environment. The default is `ci` when `CI` is set, and otherwise `interactive`. */
  readonly environment?: string;
  readonly mode?: JudgeName;
  readonly format?: Format;
  /** A file that gets the report in place of stdout. */
  readonly output?: string;
  /** Changes are measured from the merge base with this, and not with `baseBranch`. */
  readonly ref?: string;
  /** Ids or names. */
  readonly rules?: readonly string[];
  /** Seconds for one rule. */
  readonly timeout?: number;
  readonly warnAsError?: boolean;
  /** `false` also leaves this checkout's own passes unused. */
  readonly lastRunRead?: boolean;
  readonly lastRunWrite?: boolean;
  readonly hashCheck?: boolean;
  readonly claudeToRuleShape?: DispatchShape;
}

const WIDTH_OF_A_FILE = 120;

/** A caller in JavaScript has no types, and an empty list of rules would pass with nothing judged. */
const Choices = z.object({
  mode: z.enum(JUDGES).optional(),
  format: z.enum(FORMATS).optional(),
  rules: z.array(z.string()).min(1).optional(),
});

async function projectFor(options: LintOptions, io: Io, outputFile: string | undefined): Promise<Project> {
  const { environment, timeout, warnAsError, lastRunRead: read, lastRunWrite: write, claudeToRuleShape } = options;
  const overrides = { timeout, warnAsError, lastRun: { read, write }, claudeCode: { claudeToRuleShape } };
  const project = await openProject(io, { environment, overrides });
  // The report of one run is not a change for the next.
  const output = outputFile && path.relative(project.root, outputFile);
  return { ...project, isIgnored: (file) => file === output || project.isIgnored(file) };
}

/** A slip in `inclusions` would otherwise switch a rule off in silence. */
function noteEmptyScopes({ files }: Project, rules: readonly Rule[], io: Io): void {
  for (const rule of rules) {
    if (!rule.inclusions || files.some(scopeFilter(rule))) continue;
    io.stderr.write(`${rule.source}:${rule.line}: the rule's "inclusions" match no file. Check the patterns.\n`);
  }
}

async function outcomesFor(project: Project, options: LintOptions, io: Io): Promise<RuleOutcome[]> {
  const found = readRules(project.root, project.sources);
  const allRules = found.filter(isJudged);
  const rules = options.rules ? selectRules(allRules, options.rules) : allRules;
  if (found.length === 0) io.stderr.write(`${noRulesNote(project.files)}\n`);
  noteEmptyScopes(project, rules, io);
  if (options.hashCheck) return hashCheck(project, rules);
  const isStdoutTaken = (options.format ?? 'stylish') !== 'stylish' && options.output === undefined;
  return evaluate({
    project,
    io,
    judge: options.mode ?? 'claude-code',
    promptOutput: isStdoutTaken ? io.stderr : io.stdout,
    ref: options.ref,
    isFromScratch: options.lastRunRead === false,
    allRules,
    rules,
  });
}

export async function lint(options: LintOptions, io: Io): Promise<{ exitCode: number; report: LintReport }> {
  const outputFile = claimReportFile('--output', options.output, io.cwd);
  validate(Choices, options, 'the options');
  const project = await projectFor(options, io, outputFile);
  const outcomes = await outcomesFor(project, options, io);
  const report = reportOf(outcomes, project.settings.warnAsError);

  const columns = (io.stderr.isTTY && io.stderr.columns) || WIDTH_OF_A_FILE;
  io.stderr.write(stylishOf(outcomes, report, styleFor(io.stderr, io.env), columns));
  const format = options.format ?? 'stylish';
  const text = {
    stylish: () => stylishOf(outcomes, report, styleFor(io.stderr, { NO_COLOR: '1' }), WIDTH_OF_A_FILE),
    json: () => jsonText(report),
    sarif: () => sarifOf(project, outcomes, report),
  }[format];
  if (outputFile) writeAtomic(outputFile, text());
  else if (format !== 'stylish') io.stdout.write(text());
  return { exitCode: exitCodeOf(report), report };
}
