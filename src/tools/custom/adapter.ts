import fs from 'node:fs';
import path from 'node:path';

import { isFile } from '../../lib/fs/files.ts';
import { stampOf } from '../../lib/fs/lenient.ts';
import { UserError } from '../../model/errors.ts';
import { type FindingsFormat, REPORT_PLACEHOLDER } from '../../model/findings-format.ts';
import type { Adapter, RunContext } from '../adapter.ts';
import { EXIT_CODE_ONLY } from './exit-code-only.ts';
import { parseCustom } from './parse.ts';

/** Runs a tool that writes its report to `file`. A report that is left from an earlier run is not taken for this one's. */
async function runForReport(context: RunContext, file: string, exitCodes: readonly number[]): Promise<number> {
  const { reportFile, cwd, args } = context;
  const written = file === REPORT_PLACEHOLDER ? reportFile : path.resolve(cwd, file);
  const before = stampOf(written);
  const exitCode = await context.exec(args.map((arg) => arg.replaceAll(REPORT_PLACEHOLDER, () => reportFile)));
  if (isFile(written) && stampOf(written) !== before) {
    if (written !== reportFile) fs.copyFileSync(written, reportFile);
  } else if (exitCode === 0 || exitCodes.includes(exitCode)) {
    throw new UserError(`exited with code ${exitCode}, and did not write its report to ${file}`);
  }
  return exitCode;
}

/** The adapter of a custom check that has `findings`. */
export function customAdapter(command: string, findings: FindingsFormat): Adapter {
  const name = path.basename(command);
  const { file, exitCodes = [1] } = findings;
  const parsing: Adapter = {
    ...EXIT_CODE_ONLY,
    name,
    findingExitCodes: exitCodes,
    parse: (input) => parseCustom(name, findings, input),
  };
  if (file === undefined) return parsing;
  return {
    ...parsing,
    run: (context) => runForReport(context, file, exitCodes),
    output: { from: 'file', format: 'report.txt' },
  };
}
