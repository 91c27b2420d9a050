import path from 'node:path';

import * as z from 'zod/mini';

import { flagValue } from '../../../lib/process/arguments.ts';
import { stringAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import type { PackageManager } from '../../../model/slots.ts';
import { findUpward } from '../../../project/find-upward.ts';
import type { Adapter, ParseInput, Scope, ToolReport } from '../../adapter.ts';
import { nonBlankLines, parseJson, parseJsonLines } from '../../shared/parsing.ts';
import { isClassicYarn, managerProgram } from './manager.ts';

const SEVERITIES = ['info', 'low', 'moderate', 'high', 'critical'];

const Advisory = z.object({ title: z.string(), url: z.string(), severity: z.string() });
const NamedAdvisory = z.extend(Advisory, { module_name: z.string() });
type NamedAdvisory = z.infer<typeof NamedAdvisory>;

const floorOf = (args: readonly string[]): number =>
  SEVERITIES.indexOf(flagValue(args, '--audit-level', '--level') ?? 'info');

/** npm and bun list every advisory, whatever level fails the audit. */
function reportOf(advisories: readonly NamedAdvisory[], { exitCode, args }: ParseInput): ToolReport {
  const findings = advisories.map(({ module_name: name, title, url, severity }): Finding => ({
    file: 'package.json',
    line: null,
    rule: path.posix.basename(url),
    message: `${name}: ${title} (${severity})`,
    stableMessage: name,
    gates: exitCode !== 0 && !SEVERITIES.slice(0, Math.max(0, floorOf(args))).includes(severity),
  }));
  return {
    findings: [...new Map(findings.map((finding) => [`${finding.rule} ${finding.message}`, finding])).values()],
  };
}

const unanswered = (cause: string): ToolReport => ({ findings: [], incomplete: `the audit got no answer: ${cause}` });

/** npm and pnpm print a failure as JSON too. */
function failureIn(text: string): ToolReport | undefined {
  const value: unknown = JSON.parse(text);
  const cause =
    stringAt(value, 'message') ?? stringAt(value, 'error', 'message') ?? stringAt(value, 'error', 'summary');
  return cause === undefined ? undefined : unanswered(cause);
}

const Metadata = z.object({ vulnerabilities: z.record(z.string(), z.number()) });
const PnpmReport = z.object({ advisories: z.record(z.string(), NamedAdvisory), metadata: Metadata });
const NpmReport = z.object({
  vulnerabilities: z.record(
    z.string(),
    z.object({ via: z.array(z.union([z.string(), z.extend(Advisory, { name: z.string() })])) }),
  ),
  metadata: Metadata,
});
const BunReport = z.record(z.string(), z.array(Advisory));
const YarnLine = z.object({
  value: z.string(),
  children: z.object({
    ID: z.union([z.string(), z.number()]),
    Issue: z.string(),
    URL: z.optional(z.string()),
    Severity: z.string(),
  }),
});
const ClassicLine = z.object({ type: z.string(), data: z.unknown() });

function parsePnpm(input: ParseInput): ToolReport {
  return failureIn(input.text) ?? reportOf(Object.values(parseJson(input.text, PnpmReport).advisories), input);
}

function parseNpm(input: ParseInput): ToolReport {
  const failure = failureIn(input.text);
  if (failure) return failure;
  // A name in `via` is a dependency, which has an entry of its own.
  const causes = Object.values(parseJson(input.text, NpmReport).vulnerabilities).flatMap(({ via }) => via);
  return reportOf(
    causes.flatMap((cause) => (typeof cause === 'string' ? [] : [{ ...cause, module_name: cause.name }])),
    input,
  );
}

function parseBun(input: ParseInput): ToolReport {
  if (input.text.trim() === '') return unanswered(nonBlankLines(input.stderr).at(-1) ?? 'bun printed nothing');
  const packages = Object.entries(parseJson(input.text, BunReport));
  return reportOf(
    packages.flatMap(([name, list]) => list.map((advisory) => ({ ...advisory, module_name: name }))),
    input,
  );
}

function classicAdvisories(text: string): NamedAdvisory[] | undefined {
  const lines = parseJsonLines(text, ClassicLine);
  if (!lines.some(({ type }) => type === 'auditSummary')) return undefined;
  return lines
    .filter(({ type }) => type === 'auditAdvisory')
    .map(({ data }) => z.parse(z.object({ advisory: NamedAdvisory }), data).advisory);
}

function parseYarn(input: ParseInput): ToolReport {
  const { text, exitCode } = input;
  if (text.startsWith('➤')) return unanswered(nonBlankLines(text)[0] ?? '');
  const advisories = text.startsWith('{"type":')
    ? classicAdvisories(text)
    : parseJsonLines(text, YarnLine).map(({ value, children: { ID, Issue, URL, Severity } }) => ({
        module_name: value,
        title: Issue,
        url: URL ?? String(ID),
        severity: Severity,
      }));
  return !advisories || (advisories.length === 0 && exitCode !== 0)
    ? unanswered('see what yarn printed')
    : reportOf(advisories, input);
}

/** An audit asks the registry, so it has no `reads`: its result is never stored. */
function audit(manager: PackageManager, lockfiles: readonly string[]): Omit<Adapter, 'parse'> {
  const lockfileOf = (scope: Scope): string | undefined => {
    const lockfile = scope.packageManager === manager ? findUpward(scope, ...lockfiles) : undefined;
    return lockfile && path.relative(scope.cwd, lockfile);
  };
  return {
    name: `${manager}-audit`,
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

const yarnAudit: Adapter = {
  ...audit('yarn', ['yarn.lock']),
  async run(context) {
    const { args } = context;
    if (!isClassicYarn(context))
      return context.exec(['npm', 'audit', '--json', '--all', '--recursive', '--no-deprecations', ...args]);
    // Yarn 1 sets one bit for each severity that it found, even below `--level`.
    return Math.sign((await context.exec(['audit', '--json', ...args])) >> Math.max(0, floorOf(args)));
  },
  output: { from: 'stdout', format: 'jsonl' },
  parse: parseYarn,
};

export const audits: readonly Adapter[] = [
  { ...audit('pnpm', ['pnpm-lock.yaml']), parse: parsePnpm },
  // With `offline` in an .npmrc, npm asks nobody and reports no vulnerability.
  {
    ...audit('npm', ['package-lock.json', 'npm-shrinkwrap.json']),
    reportArgs: ['--json', '--offline=false'],
    parse: parseNpm,
  },
  yarnAudit,
  {
    ...audit('bun', ['bun.lock', 'bun.lockb']),
    unavailable: (scope) =>
      findUpward(scope, 'bun.lockb') && !findUpward(scope, 'bun.lock')
        ? 'bun audit needs the text lockfile, bun.lock'
        : undefined,
    parse: parseBun,
  },
];
