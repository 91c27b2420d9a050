import path from 'node:path';

import * as z from 'zod';

import { validate } from '../config/validate.ts';
import { writeAtomic } from '../lib/fs/files.ts';
import { jsonText, oneLine } from '../lib/text.ts';
import type { Io, IoOptions } from '../model/io.ts';
import { claimReportFile } from '../report/report-file.ts';
import { styleFor } from '../report/terminal/style.ts';
import { type DispatchShape, type Format, FORMATS, type JudgeName, JUDGES } from './choices.ts';
import { evaluate } from './evaluate.ts';
import { scopeFilter } from './filters.ts';
import { hashCheck } from './hash-check.ts';
import { ignoredSettings } from './judge/tools.ts';
import { openProject, type Project } from './project.ts';
import { lintExitCodeOf, type LintReport, reportOf, type RuleOutcome } from './report/report.ts';
import { lintSarifOf } from './report/sarif.ts';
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
  /** The ids or names of the rules to judge. The default is all of them. */
  readonly rules?: readonly string[];
  /** A name in `rules` that no rule has is a warning, and not an error. */
  readonly rulesAllowMissing?: boolean;
  /** The time limit for one rule, in seconds. */
  readonly timeout?: number;
  readonly warnAsError?: boolean;
  /**
   * Reuses the passes in the last-run file. An explicit `false` reuses no pass at all, not even this checkout's own.
   */
  readonly lastRunRead?: boolean;
  readonly lastRunWrite?: boolean;
  readonly hashCheck?: boolean;
  readonly claudeToRuleShape?: DispatchShape;
  readonly maxTurns?: number;
  readonly maxConcurrentAgents?: number;
  readonly retryDropped?: boolean;
}

const DEFAULT_COLUMNS = 120;

/** The options are validated for callers without types. An empty list of rules would pass with nothing judged. */
const OptionsSchema = z.object({
  mode: z.enum(JUDGES).optional(),
  format: z.enum(FORMATS).optional(),
  rules: z.array(z.string()).min(1).optional(),
});

async function projectFor(options: LintOptions, io: Io, outputFile: string | undefined): Promise<Project> {
  const { environment, timeout, warnAsError, lastRunRead: read, lastRunWrite: write, retryDropped } = options;
  const { claudeToRuleShape, maxTurns, maxConcurrentAgents } = options;
  const claudeCode = { claudeToRuleShape, maxTurns, maxConcurrentAgents, timeoutPerRule: timeout };
  const overrides = { timeout, warnAsError, retryDropped, lastRun: { read, write }, claudeCode };
  const project = await openProject(io, { environment, overrides });
  // The report of one run is not a change for the next.
  const output = outputFile && path.relative(project.root, outputFile);
  return { ...project, isIgnored: (file) => file === output || project.isIgnored(file) };
}

/** Without this warning, a typo in `inclusions` would silently switch a rule off. */
function warnOfEmptyScopes({ files }: Project, rules: readonly Rule[], io: Io): void {
  for (const rule of rules) {
    if (!rule.inclusions || files.some(scopeFilter(rule))) continue;
    io.stderr.write(`${rule.source}:${rule.line}: the rule's "inclusions" match no file. Check the patterns.\n`);
  }
}

async function outcomesFor(project: Project, options: LintOptions, io: Io): Promise<RuleOutcome[]> {
  const found = readRules(project.root, project.sources);
  const allRules = found.filter(isJudged);
  const onMissing = options.rulesAllowMissing ? (message: string) => void io.stderr.write(`${message}\n`) : undefined;
  const rules = options.rules ? selectRules(allRules, options.rules, onMissing) : allRules;
  if (found.length === 0) io.stderr.write(`${noRulesNote(project.files)}\n`);
  warnOfEmptyScopes(project, rules, io);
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
  validate(OptionsSchema, options, 'the options');
  const project = await projectFor(options, io, outputFile);
  for (const setting of ignoredSettings(project.settings))
    io.stderr.write(`Ignoring ${oneLine(setting)}: prosecheck runs no command, and its judge only reads.\n`);
  const outcomes = await outcomesFor(project, options, io);
  const report = reportOf(outcomes, project.settings.warnAsError);

  const columns = (io.stderr.isTTY && io.stderr.columns) || DEFAULT_COLUMNS;
  io.stderr.write(stylishOf(outcomes, report, styleFor(io.stderr, io.env), columns));
  const format = options.format ?? 'stylish';
  const render = {
    stylish: () => stylishOf(outcomes, report, styleFor(io.stderr, { NO_COLOR: '1' }), DEFAULT_COLUMNS),
    json: () => jsonText(report),
    sarif: () => lintSarifOf(project, outcomes, report),
  }[format];
  if (outputFile) writeAtomic(outputFile, render());
  else if (format !== 'stylish') io.stdout.write(render());
  return { exitCode: lintExitCodeOf(report), report };
}
