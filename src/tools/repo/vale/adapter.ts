import path from 'node:path';

import * as z from 'zod/mini';

import { meaningfulLines, parseIni } from '../../../lib/formats/ini.ts';
import { isInside } from '../../../lib/fs/paths.ts';
import { hasFlag } from '../../../lib/process/arguments.ts';
import { stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { Reads } from '../../../model/plan.ts';
import { findUpward } from '../../../project/find-upward.ts';
import type { AdapterDefinition, Invocation, ParseInput, Scope, ToolReport } from '../../adapter.ts';
import { loadSettings, settingAt, type ToolSettings } from '../../shared/config-settings.ts';
import { fileList } from '../../shared/file-list.ts';
import { parseJson } from '../../shared/parsing.ts';

export const VALE_CONFIGS = ['.vale.ini', '_vale.ini', 'vale.ini', '.vale', '_vale'];
const DOCUMENT_EXTENSIONS = ['md', 'markdown', 'mdx', 'rst', 'adoc'];

/** The kinds of file that make up Vale's styles, vocabularies and dictionaries. */
const STYLE_FILES = '**/*.{ini,yml,yaml,txt,dic,aff,tengo,expr}';

/** Vale's INI differs from Python's: a key may be indented, and a section counts even when it is empty. */
function parseValeIni(text: string): object {
  const lines = meaningfulLines(text).map((line) => line.trim());
  const firstSection = lines.findIndex((line) => line.startsWith('['));
  const beforeSections = firstSection === -1 ? lines : lines.slice(0, firstSection);
  return {
    stylesPath: valueAt(parseIni(beforeSections.join('\n')), 'StylesPath'),
    sections: lines.flatMap((line) => /^\[.*\]/.exec(line)?.[0] ?? []),
  };
}

function nearestConfig(scope: Scope): (ToolSettings & { readonly file: string }) | undefined {
  const file = findUpward(scope, ...VALE_CONFIGS);
  return file === undefined ? undefined : { file, ...loadSettings(file, scope.source, parseValeIni) };
}

/** `undefined` unless the config names exactly one directory of styles. */
function stylesDirectory(scope: Scope): string | undefined {
  const config = nearestConfig(scope);
  const [directory, ...others] = stringsIn(settingAt(config, 'stylesPath'));
  if (!config || directory === undefined || others.length > 0) return undefined;
  return path.resolve(path.dirname(config.file), directory);
}

/** Documents, and any other kind of file that a section of the config names. */
function select(scope: Scope): string[] {
  const sections = stringsIn(settingAt(nearestConfig(scope), 'sections'));
  const extensions = new Set([...DOCUMENT_EXTENSIONS, ...sections.flatMap((section) => section.match(/\w+/g) ?? [])]);
  const styles = stylesDirectory(scope);
  const isStyle = (file: string): boolean =>
    styles !== undefined && styles !== scope.cwd && isInside(styles, path.join(scope.cwd, file));
  return scope.files.filter((file) => extensions.has(path.extname(file).slice(1)) && !isStyle(file));
}

const documents = fileList({ noun: 'documents', switches: /^--(no-|ignore-syntax)/, select });

const Report = z.record(
  z.string(),
  z.array(
    z.object({
      Check: z.string(),
      Message: z.string(),
      Severity: z.string(),
      Line: z.number(),
      Span: z.array(z.number()),
    }),
  ),
);

function parse({ text }: ParseInput): ToolReport {
  const findings = Object.entries(parseJson(text, Report)).flatMap(([file, alerts]) =>
    alerts.map(({ Check, Message, Severity, Line, Span }) => ({
      file,
      line: Line,
      column: Span[0],
      rule: Check,
      message: Message,
      gates: !['warning', 'suggestion'].includes(Severity),
    })),
  );
  return { findings };
}

/** The cache cannot see styles outside the project, which is where Vale keeps them without a `StylesPath`. */
function reads(invocation: Invocation): Reads | undefined {
  const styles = stylesDirectory(invocation);
  if (styles === undefined || !isInside(invocation.root, styles) || hasFlag(invocation.args, '--config'))
    return undefined;
  return {
    kind: 'analyser',
    ignored: [path.posix.join(path.relative(invocation.root, styles), '**')],
    outside: VALE_CONFIGS,
  };
}

export const valeAdapter: AdapterDefinition = {
  slot: 'prose',
  description: 'Writing style (Vale)',
  detect: { packages: ['@vvago/vale'] },
  program: { bin: 'vale', npm: '@vvago/vale', mise: ['vale'] },
  // A user's own global config would give each machine another verdict.
  reportArgs: ['--output=JSON', '--no-global'],
  dropFlags: ['--output=', '--no-exit'],
  run: documents.run,
  output: { from: 'stdout', format: 'json' },
  parse,
  baseline: true,
  reads,
  perFile: { configs: [STYLE_FILES, '**/{.vale,_vale}'], args: documents.narrow },
};
