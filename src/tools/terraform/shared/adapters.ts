import path from 'node:path';

import * as z from 'zod/mini';

import { matcher } from '../../../lib/fs/globs.ts';
import { UserError } from '../../../model/errors.ts';
import type { Finding } from '../../../model/finding.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import { TERRAFORM_OFFLINE } from '../../../toolchain/tf-version.ts';
import type { AdapterDefinition, ParseInput, Scope, ToolReport } from '../../adapter.ts';
import { fileList, listedAsUnformatted } from '../../shared/file-list.ts';
import { shortfall, sumOf } from '../../shared/parsing.ts';
import { parsePerDirectory, runPerDirectory } from '../../shared/per-directory.ts';
import { pathsInVariables, userConfigs } from '../../shared/reads.ts';
import { readsWithPlugins, rootModules } from './modules.ts';
import { initCommand } from './programs.ts';

const Report = z.object({
  valid: z.boolean(),
  error_count: z.number(),
  diagnostics: z.array(
    z.object({
      severity: z.string(),
      summary: z.string(),
      detail: z.optional(z.string()),
      range: z.optional(z.object({ filename: z.string(), start: z.object({ line: z.number(), column: z.number() }) })),
    }),
  ),
});

function parseValidate(bin: string, { text }: ParseInput): ToolReport {
  const reports = parsePerDirectory(text, Report);
  const findings = reports.flatMap(([directory, { diagnostics }]) =>
    diagnostics.map(({ severity, summary, detail, range }): Finding => ({
      file: path.posix.join(directory, range?.filename ?? '.'),
      line: range?.start.line ?? null,
      column: range?.start.column,
      rule: 'validate',
      message: detail ? `${summary}: ${detail}` : summary,
      gates: severity !== 'warning',
    })),
  );
  const needsInit = reports.find(([, { diagnostics }]) =>
    diagnostics.some(
      ({ severity, summary, detail }) =>
        severity === 'error' && /\b(terraform|tofu) init\b|no package for/.test(summary + detail),
    ),
  );
  if (needsInit) {
    return {
      findings,
      incomplete: { missing: 'modules or providers are not installed', install: initCommand({ bin }, needsInit[0]) },
    };
  }
  if (reports.some(([, { valid }]) => !valid) && !findings.some(({ gates }) => gates))
    throw new Error('invalid, with no error');
  const counted = sumOf(reports.map(([, report]) => report.error_count));
  return { findings, incomplete: shortfall(bin, counted, findings.filter(({ gates }) => gates).length) };
}

/** Terraform and OpenTofu take the same commands. `extensions` are those of the files that it formats. */
export function validateAndFormat(
  program: ProgramSpec,
  evidence: (scope: Scope) => string | undefined,
  extensions: string,
): AdapterDefinition[] {
  const { bin } = program;
  const shared = { detect: { when: evidence }, program, env: TERRAFORM_OFFLINE };
  const formatted = `**/*.{${extensions}}`;
  const sources = fileList({
    noun: 'Terraform files',
    switches: /./,
    select: ({ files }) => files.filter(matcher([formatted])),
  });
  const validate: AdapterDefinition = {
    ...shared,
    slot: 'types',
    description: `Configuration errors (${bin} validate)`,
    subcommand: ['validate'],
    reportArgs: ['-json'],
    dropFlags: ['-json'],
    run(context, argv) {
      const directories = rootModules(context);
      if (directories.length === 0)
        throw new UserError("found no Terraform files to check. Correct the target's root, or set the check to false.");
      return runPerDirectory(context, directories, (cwd) => context.exec(argv, { cwd }));
    },
    output: { from: 'stdout', format: 'json' },
    parse: (input) => parseValidate(bin, input),
    reads: (scope) =>
      readsWithPlugins(scope, [
        '~/.terraformrc',
        '~/.tofurc',
        ...userConfigs(scope, 'opentofu/tofurc'),
        ...pathsInVariables(scope, 'TF_CLI_CONFIG_FILE', 'TERRAFORM_CONFIG', 'TF_DATA_DIR'),
      ]),
  };
  const format: AdapterDefinition = {
    ...shared,
    slot: 'format',
    description: `Formatting (${bin} fmt)`,
    subcommand: ['fmt'],
    reportArgs: ['-check', '-list=true', '-no-color'],
    dropFlags: ['-check', '-diff', '-list', '-write', '-recursive'],
    fixArgs: (invocation) => ['fmt', ...sources.argsOf(invocation)],
    run: sources.run,
    output: { from: 'stdout', format: 'text' },
    findingExitCodes: [3],
    parse: ({ text, exitCode }) => ({
      findings: listedAsUnformatted(text),
      incomplete: exitCode === 2 ? `${bin} fmt could not parse or read every file` : undefined,
    }),
    baseline: true,
    reads: { kind: 'analyser', only: [formatted] },
    perFile: { configs: [`**/${program.versionFile?.name}`], args: sources.narrow },
  };
  return [validate, format];
}
