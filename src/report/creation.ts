import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';

import type { Creation, FileChange } from '../model/creation.ts';

export interface FileReport {
  readonly path: string;
  readonly action: FileChange['action'];
  /** The exact text that is written. Absent for a binary, kept or deleted file. */
  readonly contents?: string;
}

/** Describes a creation's files in the form that `--json` and the library return. */
export function fileReports({ files }: Creation): FileReport[] {
  return files.map((file) => ({
    path: file.path,
    action: file.action,
    ...('contents' in file && typeof file.contents === 'string' ? { contents: file.contents } : {}),
  }));
}

/** One line for each file that changes. */
export function listChanges({ files }: Creation): string {
  const changed = files.filter(({ action }) => action !== 'keep');
  return changed.map(({ action, path }) => `  ${action.padEnd(6)} ${path}\n`).join('');
}

function patchOf(file: FileChange): string {
  if (file.action === 'keep') return '';
  const after = file.action === 'delete' ? '' : file.contents;
  if (typeof after !== 'string') return `Binary file ${file.path} (${file.action})\n`;
  const from = file.before ? `a/${file.path}` : '/dev/null';
  const to = file.action === 'delete' ? '/dev/null' : `b/${file.path}`;
  const before = Buffer.from(file.before ?? '').toString();
  return createTwoFilesPatch(from, to, before, after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
}

/** A unified diff of everything that changes. */
export function diffChanges({ files }: Creation): string {
  return files.map(patchOf).join('');
}
