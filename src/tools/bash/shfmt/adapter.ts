import path from 'node:path';

import type { ProgramSpec } from '../../../model/program.ts';
import { pinnedByMise } from '../../../toolchain/mise-config.ts';
import type { AdapterDefinition, Scope } from '../../adapter.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import { fileList, listedAsUnformatted } from '../../shared/file-list.ts';
import { nonBlankLines } from '../../shared/parsing.ts';
import { SCRIPT_CANDIDATES, shellScripts } from '../shared/scripts.ts';

const SHFMT: ProgramSpec = {
  bin: 'shfmt',
  mise: ['shfmt', 'go-shfmt'],
  goTool: 'mvdan.cc/sh/v3/cmd/shfmt',
  python: 'shfmt-py',
};

/** The EditorConfig keys that only shfmt reads. */
const OWN_KEYS =
  /\.(shell_variant|binary_next_line|switch_case_indent|space_redirects|keep_padding|function_next_line|simplify)$/i;

const scripts = fileList({
  noun: 'shell scripts',
  switches: /^(?!--?(i|indent|ln|language-dialect|filename)$)/,
  select: shellScripts,
});

function evidence(scope: Scope): string | undefined {
  const editorconfig = tryReadConfig(path.join(scope.cwd, '.editorconfig'), scope.source);
  const hasOwnKey = Object.keys(Object(editorconfig)).some((key) => OWN_KEYS.test(key));
  return hasOwnKey ? '.editorconfig' : pinnedByMise(SHFMT, scope);
}

export const shfmtAdapter: AdapterDefinition = {
  slot: 'format',
  description: 'Formatting (shfmt)',
  detect: { when: evidence },
  program: SHFMT,
  reportArgs: ['--list', '--apply-ignore'],
  dropFlags: ['-w', '--write', '-d', '--diff', '-l', '--list', '-f', '--find'],
  fixArgs: (invocation) => ['--write', '--apply-ignore', ...scripts.argsOf(invocation)],
  run: scripts.run,
  output: { from: 'stdout', format: 'text' },
  parse: ({ text, stderr }) => ({ findings: listedAsUnformatted(text), incomplete: nonBlankLines(stderr)[0] }),
  baseline: true,
  reads: ({ args }) => ({
    kind: 'analyser',
    only: args.length === 0 ? [...SCRIPT_CANDIDATES, '**/.editorconfig'] : undefined,
    ignored: ['**/.editorconfig'],
    outside: ['.editorconfig'],
  }),
  perFile: { configs: ['**/.editorconfig'], args: scripts.narrow },
};
