import path from 'node:path';

import * as z from 'zod/mini';

import { flagValue } from '../../../lib/process/arguments.ts';
import { stringAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import { LOCKFILES } from '../../../model/lockfiles.ts';
import type { PackageManager } from '../../../model/slots.ts';
import { findUpward } from '../../../project/find-upward.ts';
import type { AdapterDefinition, ParseInput, Scope, ToolReport } from '../../adapter.ts';
import { managerProgram } from './manager.ts';

const SEVERITIES = ['info', 'low', 'moderate', 'high', 'critical'];

export const Advisory = z.object({ title: z.string(), url: z.string(), severity: z.string() });
export const NamedAdvisory = z.extend(Advisory, { module_name: z.string() });
export type NamedAdvisory = z.infer<typeof NamedAdvisory>;

/** The index in `SEVERITIES` of the lowest one that fails the audit. */
export const failingSeverityIndex = (args: readonly string[]): number =>
  SEVERITIES.indexOf(flagValue(args, '--audit-level', '--level') ?? 'info');

/** npm and bun list every advisory, whatever level fails the audit. */
export function reportOf(advisories: readonly NamedAdvisory[], { exitCode, args }: ParseInput): ToolReport {
  const findings = advisories.map(({ module_name: name, title, url, severity }): Finding => ({
    file: 'package.json',
    line: null,
    rule: path.posix.basename(url),
    message: `${name}: ${title} (${severity})`,
    stableMessage: name,
    gates: exitCode !== 0 && !SEVERITIES.slice(0, Math.max(0, failingSeverityIndex(args))).includes(severity),
  }));
  const distinct = new Map(findings.map((finding) => [`${finding.rule} ${finding.message}`, finding]));
  return { findings: [...distinct.values()] };
}

export const unanswered = (cause: string): ToolReport => ({
  findings: [],
  incomplete: `the audit got no answer: ${cause}`,
});

/** The report of an audit that could not run, if `text` says so. npm and pnpm print such a failure as JSON too. */
export function failureIn(text: string): ToolReport | undefined {
  const value: unknown = JSON.parse(text);
  const cause =
    stringAt(value, 'message') ?? stringAt(value, 'error', 'message') ?? stringAt(value, 'error', 'summary');
  return cause === undefined ? undefined : unanswered(cause);
}

export const Metadata = z.object({ vulnerabilities: z.record(z.string(), z.number()) });

/** What the audit adapters share. An audit asks the registry, so it has no `reads` and is never cached. */
export function audit(manager: PackageManager): Omit<AdapterDefinition, 'parse'> {
  const lockfileOf = (scope: Scope): string | undefined => {
    const lockfile = scope.packageManager === manager ? findUpward(scope, ...LOCKFILES[manager]) : undefined;
    return lockfile && path.relative(scope.cwd, lockfile);
  };
  return {
    slot: 'security',
    description: `Known vulnerabilities (${manager} audit)`,
    detect: { when: lockfileOf },
    program: managerProgram({ packageManager: manager }),
    subcommand: ['audit'],
    reportArgs: ['--json'],
    dropFlags: ['--json', '--fix', 'fix', '--ignore-registry-errors', '--offline'],
    output: { from: 'stdout', format: 'json' },
    baseline: true,
  };
}
