// The tests of Bats and Terraform, each of which is a named block in braces.
import type { Syntax } from '../../lib/formats/syntax.ts';
import { isEmptyBody, type TestCase } from './test-case.ts';

const HEADERS: Readonly<Partial<Record<Syntax, readonly [files: RegExp, header: RegExp]>>> = {
  shell: [/\.bats$/, /^[ \t]*@test\s+("+)\s*\{/dgm],
  hcl: [/\.(tf|tofu)test\.hcl$/, /^run\s+("+)\s*\{/dgm],
};

function closingBrace(code: string, start: number): number {
  let depth = 1;
  for (let index = start; index < code.length; index += 1) {
    if (code[index] === '{') depth += 1;
    else if (code[index] === '}' && (depth -= 1) === 0) return index;
  }
  return code.length;
}

/** `code` is the text with its strings and comments blanked. */
export function blockTests(file: string, syntax: Syntax, text: string, code: string): TestCase[] {
  const [files, headers] = HEADERS[syntax] ?? [];
  if (!headers || !files?.test(file)) return [];
  return [...code.matchAll(headers)].map((header) => {
    const [offset, nameEnd] = header.indices?.[1] ?? [header.index, header.index];
    const start = header.index + header[0].length;
    const end = closingBrace(code, start);
    const body = code.slice(start, end);
    return {
      name: text.slice(offset + 1, nameEnd - 1),
      offset,
      end,
      body: text.slice(start, end),
      state: /^\s*skip\b/m.test(body) ? 'skipped' : isEmptyBody(body) ? 'empty' : 'runs',
    };
  });
}
