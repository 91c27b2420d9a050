import { splitLines } from '../../../lib/text.ts';
import type { Finding } from '../../../model/finding.ts';
import type { NotInstalled } from '../../../model/reasons.ts';

const ERROR = /^(?:-: )?([^\s#].*?(?:\.(?:go|[chsS])|go\.mod|go\.work)):(\d+)(?::(\d+))?: (.+)$/;

/** The `file:line:col: message` lines of the Go compiler, of vet, and of the tools that relay them. */
export function compilerErrors(text: string): Finding[] {
  return [...new Set(splitLines(text))].flatMap((line) => {
    const [, file, row, column, message = ''] = ERROR.exec(line) ?? [];
    if (file === undefined) return [];
    return [
      { file, line: Number(row), column: column ? Number(column) : undefined, rule: 'compile', message, gates: true },
    ];
  });
}

/** The next step, when the go command wanted the network. */
export function missingModules(text: string): NotInstalled | undefined {
  return text.includes('GOPROXY=off') || text.includes('toolchain not available')
    ? { missing: 'a Go module or toolchain is not downloaded, and a check never downloads', install: 'go mod download' }
    : undefined;
}
