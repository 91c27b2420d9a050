import path from 'node:path';

import * as z from 'zod/mini';

import { readText } from '../../../lib/fs/files.ts';
import type { Finding } from '../../../model/finding.ts';
import { findGitRoot } from '../../../project/root.ts';
import type { AdapterDefinition, Invocation } from '../../adapter.ts';
import { hasSetting, isUnparsed, loadSettings, stringsInConfig } from '../../shared/config-settings.ts';
import { excludeWith } from '../../shared/exclude.ts';
import { notInHiddenDirectories } from '../../shared/hidden-directories.ts';
import { besidePackage, PLATFORM } from '../../shared/native.ts';
import { parseJson } from '../../shared/parsing.ts';
import { asOperand } from '../../shared/reads.ts';
import { mayEscapeWalk } from '../../shared/walk.ts';

export const AST_GREP_CONFIGS = ['sgconfig.yml', 'sgconfig.yaml'];

const Matches = z.array(
  z.object({
    file: z.string(),
    range: z.object({ start: z.object({ line: z.number(), column: z.number() }) }),
    ruleId: z.string(),
    severity: z.string(),
    message: z.string(),
  }),
);

/** A custom language is a native library that ast-grep loads, from any path. */
function mayLoadCustomLanguage({ cwd }: Invocation): boolean {
  const configs = AST_GREP_CONFIGS.map((name) => loadSettings(path.join(cwd, name)));
  return configs.some((config) => isUnparsed(config) || hasSetting(config, 'customLanguages'));
}

/** ast-grep applies no ignore rules to named files, so a file that those rules might hide forces a whole run. */
function argsForFiles(files: readonly string[], invocation: Invocation): string[] | undefined {
  const { args } = invocation;
  const mayBeHidden = (file: string): boolean => /(^|\/)\./.test(file) || mayEscapeWalk(file, invocation);
  return args.length > 0 || mayLoadCustomLanguage(invocation) || files.some(mayBeHidden)
    ? undefined
    : files.map(asOperand);
}

/** ast-grep honours `.gitignore` only in a git repository, and a `!` line in an `.ignore` file overrules it. */
function mayScanIgnored({ args, root, cwd, files }: Invocation): boolean {
  const bringsBack = (file: string): boolean =>
    /(^|\/)\.ignore$/.test(file) && /^!/m.test(readText(path.join(cwd, file)) ?? '');
  return args.length > 0 || findGitRoot(root) === undefined || files.some(bringsBack);
}

function ignoredReads(invocation: Invocation): string[] {
  if (mayScanIgnored(invocation)) return ['**'];
  const named = AST_GREP_CONFIGS.flatMap((name) =>
    stringsInConfig(loadSettings(path.join(invocation.cwd, name)) ?? {}),
  );
  return ['**/*.{yml,yaml}', '**/.ignore', ...notInHiddenDirectories(invocation, named)];
}

export const astGrepAdapter: AdapterDefinition = {
  slot: 'struct',
  description: 'Structure rules (ast-grep)',
  program: {
    bin: 'ast-grep',
    npm: '@ast-grep/cli',
    mise: ['ast-grep', 'npm:@ast-grep/cli'],
    native: (packageDir) =>
      besidePackage(packageDir, `@ast-grep/cli-${PLATFORM}${process.platform === 'linux' ? '-gnu' : ''}/ast-grep`),
  },
  subcommand: ['scan'],
  reportArgs: ['--json=compact'],
  dropFlags: ['--json', '--format=', '--report-style=', '--update-all', '-U', '--interactive', '-i', '--max-results='],
  fixArgs: ({ args }) => ['scan', '--update-all', ...args],
  exclude: excludeWith((glob) => `--globs=!${glob}/**`),
  output: { from: 'stdout', format: 'json' },
  parse: ({ text }) => ({
    findings: parseJson(text, Matches).map(({ file, range: { start }, ruleId, severity, message }): Finding => ({
      file,
      line: start.line + 1,
      column: start.column + 1,
      rule: ruleId,
      message,
      gates: !['warning', 'info', 'hint', 'off'].includes(severity),
    })),
  }),
  baseline: true,
  reads: (invocation) => ({
    kind: 'analyser',
    loadsCode: mayLoadCustomLanguage(invocation),
    ignored: ignoredReads(invocation),
    outside: [...AST_GREP_CONFIGS, '.ignore'],
  }),
  perFile: { configs: ['**/*.{yml,yaml}'], args: argsForFiles },
};
