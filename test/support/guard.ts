import { expect } from 'vitest';

import { type Files, type Project, project } from './project.ts';

/** `null` deletes a file. */
export type Edits = Record<string, Files[string] | null>;

export function apply(repo: Project, edits: Edits) {
  for (const [file, contents] of Object.entries(edits)) {
    if (contents === null) repo.remove(file);
    else repo.write({ [file]: contents });
  }
  return repo;
}

export async function guardLines(repo: Project, base = 'HEAD', cwd = '.') {
  const { exitCode, stdout, stderr } = await repo.cli(['guard', '--base', base, '--json'], { cwd });
  expect(exitCode, stderr).toBeLessThan(2);
  const { weakenings } = JSON.parse(stdout);
  expect(exitCode).toBe(weakenings.length > 0 ? 1 : 0);
  return weakenings.map(({ kind, file, line, message }) => `${kind} ${file}${line ? `:${line}` : ''} ${message}`);
}

/** What guard says of these edits to a repository that already uses checkride. */
export function guardAfter(before: Files, edits: Edits) {
  return guardLines(apply(project({ 'checkride.config.json': {}, ...before }).commit(), edits));
}

/** A file, its text, and a replacement in it. */
export type Edit = [file: string, text: string | object, from: string, to: string];

/** Makes many unrelated edits at once, each in a directory of its own, and gives what guard says of each. */
export async function guardEach(edits: Edit[]) {
  const [before, after]: Files[] = [{}, {}];
  for (const [index, [file, contents, from, to]] of edits.entries()) {
    const text = typeof contents === 'string' ? contents : JSON.stringify(contents);
    expect(text).toContain(from);
    before[`${index}/${file}`] = text;
    after[`${index}/${file}`] = text.replace(from, to);
    for (const source of ['src/a.ts', 'lib/b.ts', 'src/a.test.ts']) before[`${index}/${source}`] ??= 'export {};\n';
  }
  const lines = await guardAfter(before, after);
  return edits.map((_, index) =>
    lines.filter((line) => line.includes(` ${index}/`)).map((line) => line.replaceAll(` ${index}/`, ' ')),
  );
}
