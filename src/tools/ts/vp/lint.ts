import fs from 'node:fs';

import { parsedJson, valueAt } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import type { ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { parseOxlintReport } from '../oxlint/report.ts';
import { runWithLoads } from '../shared/loads/linter.ts';
import { typeErrorIdentity } from '../shared/type-errors.ts';
import { requirePackage, stepCall } from './command.ts';

const REPORT_START = /^\{ ?"diagnostics"/m;
/** The line that `run` adds to oxlint's report. */
const OPTIONS_LINE = /^\{"options":(.*),$/m;

/** The `lint.options` that apply, wherever the config took them from. */
async function appliedOptions(context: RunContext, args: readonly string[]): Promise<unknown> {
  const { exitCode, stdout } = await context.capture(['lint', '--print-config', ...args]);
  // The config may print before it.
  const config = parsedJson(stdout.slice(stdout.search(/^\{$/m)));
  if (exitCode !== 0 || config === undefined)
    throw new UserError('vp could not load the lint config. Run "vp lint" to see why.');
  return valueAt(config, 'options') ?? {};
}

/** With the rules off, `vp check` still checks types, if the config turns on both of these options. */
async function typeCheckArgs(context: RunContext, args: readonly string[]): Promise<string[]> {
  const options = await appliedOptions(context, args);
  if (valueAt(options, 'typeAware') === true && valueAt(options, 'typeCheck') === true) return ['--type-check-only'];
  throw new UserError('"vp check" neither lints nor checks types here. Turn one on, or set this check to false.');
}

export async function runLint(context: RunContext): Promise<number> {
  requirePackage(context);
  const { args, isSkipped } = stepCall('lint', context);
  const mode = isSkipped ? await typeCheckArgs(context, args) : [];
  const linting = context.capture(['lint', '--format=json', ...mode, ...args]);
  // Its config is code, which may turn on any rule.
  const { exitCode, stdout, stderr } = await runWithLoads(context, linting, { reach: ['types', 'scripts'] });
  const start = stdout.search(REPORT_START);
  context.print((start < 0 ? stdout : stdout.slice(0, start)) + stderr);
  if (start < 0) return exitCode;
  const report = stdout.slice(start);
  // Once there is an error, which a baseline may mask, the exit code does not show whether warnings fail too.
  const isUnclear = exitCode !== 0 && report.includes('"severity": "warning"');
  const options = isUnclear ? `"options":${JSON.stringify(await appliedOptions(context, args))},\n` : '';
  fs.writeFileSync(context.reportFile, `{${options}${report.slice(1)}`);
  return exitCode;
}

export function parseLint(input: ParseInput): ToolReport {
  const options = (): unknown => JSON.parse(OPTIONS_LINE.exec(input.text)?.[1] ?? '{}');
  const report = parseOxlintReport(input, () => ({ data: { options: options() } }));
  for (const finding of report.findings) {
    if (/^typescript\(TS\d+\)$/.test(finding.rule)) Object.assign(finding, typeErrorIdentity(finding.message));
  }
  return report;
}
