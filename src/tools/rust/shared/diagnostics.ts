import path from 'node:path';

import * as z from 'zod/mini';

import { isFile } from '../../../lib/fs/files.ts';
import { ancestorsOf, isInside } from '../../../lib/fs/paths.ts';
import type { Finding } from '../../../model/finding.ts';
import type { ToolReport } from '../../adapter.ts';
import { sizesIn } from '../../shared/measures.ts';
import { nonBlankLines, parseJson } from '../../shared/parsing.ts';

const RustcSpan = z.object({
  file_name: z.string(),
  line_start: z.number(),
  column_start: z.number(),
  is_primary: z.boolean(),
  label: z.nullable(z.string()),
  text: z.array(z.object({ text: z.string() })),
  get expansion() {
    return z.nullable(z.object({ span: RustcSpan }));
  },
});
type RustcSpan = z.infer<typeof RustcSpan>;

const CompiledTarget = z.object({
  reason: z.literal('compiler-artifact'),
  package_id: z.string(),
  manifest_path: z.string(),
  target: z.object({ name: z.string(), src_path: z.string() }),
  filenames: z.array(z.string()),
});

const ScriptRun = z.object({ reason: z.literal('build-script-executed'), package_id: z.string(), out_dir: z.string() });

const Line = z.union([
  z.object({
    reason: z.literal('compiler-message'),
    manifest_path: z.string(),
    message: z.object({
      level: z.string(),
      message: z.string(),
      code: z.nullable(z.object({ code: z.string() })),
      spans: z.array(RustcSpan),
      children: z.array(z.object({ level: z.string(), message: z.string(), spans: z.array(RustcSpan) })),
    }),
  }),
  z.object({ reason: z.literal('build-finished'), success: z.boolean() }),
  CompiledTarget,
  ScriptRun,
]);

export interface Diagnostic {
  readonly finding: Finding;
  /** The manifest of its crate. */
  readonly crate: string;
  /** Its notes, with the source that they quote. One says where a lint's level was set. */
  readonly notes: string;
}

export interface CrateArtifact {
  readonly package_id: string;
  readonly manifest_path: string;
  readonly target: { readonly name: string; readonly src_path: string };
  readonly filenames: readonly string[];
}

export interface BuildScriptRun {
  readonly package_id: string;
  readonly out_dir: string;
}

/** One start of cargo. */
export interface CargoBuild {
  readonly diagnostics: readonly Diagnostic[];
  readonly artifacts: readonly CrateArtifact[];
  readonly scripts: readonly BuildScriptRun[];
  readonly succeeded: boolean;
}

/** An error inside another crate's macro belongs at the call. */
function callSite(span: RustcSpan): RustcSpan {
  return path.isAbsolute(span.file_name) && span.expansion ? callSite(span.expansion.span) : span;
}

/** Cargo names a file from the root of the workspace, which may lie above where it ran. */
function locate(file: string, manifest: string): string {
  const crate = path.dirname(manifest);
  return (
    ancestorsOf(crate)
      .map((directory) => path.resolve(directory, file))
      .find((at) => isInside(crate, at) && isFile(at)) ?? file
  );
}

function diagnosticOf({
  manifest_path: crate,
  message,
}: Extract<z.infer<typeof Line>, { reason: 'compiler-message' }>): Diagnostic[] {
  const primary = message.spans.find((span) => span.is_primary);
  const gates = !['warning', 'note', 'help', 'failure-note'].includes(message.level);
  if (!primary && (!gates || message.message.startsWith('aborting due to'))) return [];
  const span = primary && callSite(primary);
  const notes = message.children
    .filter(({ level }) => level === 'note')
    .flatMap((note) => [note.message, ...note.spans.flatMap(({ text }) => text.map((line) => line.text))]);
  const text = primary?.label ? `${message.message}: ${primary.label}` : message.message;
  const finding = {
    file: span ? locate(span.file_name, crate) : null,
    line: span?.line_start ?? null,
    column: span?.column_start,
    rule: message.code?.code ?? 'compile',
    message: text,
    // Clippy gives a measure and its limit as "(9/7)", and the size of a type in the label.
    stableMessage: message.message.replaceAll(/\(\d+\/\d+\)/g, '(N)'),
    sizes: sizesIn(text, /\((\d+)\/\d+\)|at least (\d+) bytes/),
    gates,
  };
  return [{ finding, crate, notes: notes.join('\n') }];
}

/** It also matches what is left of a damaged message, which must not pass for a macro's line. */
const FROM_CARGO = /^\{"reason"|"reason":"(compiler|build)-|"(\$message_type|is_primary)":/;

/** Cargo's JSON messages. A macro may print lines of its own between them. */
export function parseBuilds(text: string): CargoBuild[] {
  const builds: CargoBuild[] = [];
  const diagnostics: Diagnostic[] = [];
  const artifacts: CrateArtifact[] = [];
  const scripts: BuildScriptRun[] = [];
  for (const line of nonBlankLines(text)
    .filter((each) => FROM_CARGO.test(each))
    .map((each) => parseJson(each, Line))) {
    if (line.reason === 'compiler-message') diagnostics.push(...diagnosticOf(line));
    if (line.reason === 'compiler-artifact') artifacts.push(line);
    if (line.reason === 'build-script-executed') scripts.push(line);
    if (line.reason !== 'build-finished') continue;
    builds.push({
      diagnostics: diagnostics.splice(0),
      artifacts: artifacts.splice(0),
      scripts: scripts.splice(0),
      succeeded: line.success,
    });
  }
  if (diagnostics.length > 0) throw new Error('the report ends early');
  return builds;
}

/** Cargo reports a finding once for each target that compiles its file. The first is kept. */
export function distinct(findings: readonly Finding[]): Finding[] {
  const groups = Map.groupBy(findings, ({ file, line, column, rule, message }) =>
    [file, line, column, rule, message].join('\0'),
  );
  return [...groups.values()].flatMap((group) => group.slice(0, 1));
}

/** The errors in text meant for people. */
export function renderedErrors(text: string): Finding[] {
  const errors = text.matchAll(/^error(?:\[(\w+)\])?: (.+)\n *--> (.+):(\d+):(\d+)$/gm);
  return distinct(
    [...errors].map(([, rule = 'compile', message = '', file = '', line, column]) => ({
      file,
      line: Number(line),
      column: Number(column),
      rule,
      message,
      gates: true,
    })),
  );
}

/** A failure of cargo's own, such as a manifest, a download or a build script, with its next step where we know one. */
export function cargoFailure(stderr: string): ToolReport['incomplete'] {
  const error = /^error: (?!could not compile)(.+)/m.exec(stderr)?.[1];
  if (error === undefined) return undefined;
  if (/--locked|--frozen/.test(error))
    return { missing: 'Cargo.lock is missing or out of date, and a check never writes it', install: 'cargo fetch' };
  return /offline/.test(stderr)
    ? { missing: 'a crate is not downloaded, and a check never downloads', install: 'cargo fetch' }
    : `cargo failed: ${error}`;
}
