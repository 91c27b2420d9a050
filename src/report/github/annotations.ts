import path from 'node:path';

import { plainText, truncate } from '../../lib/text.ts';
import { checkoutOf } from '../../project/root.ts';

export interface Annotation {
  readonly level: 'error' | 'warning';
  readonly title: string;
  readonly message: string;
  /** From the project root. */
  readonly file?: string | null;
  readonly line?: number | null | undefined;
  readonly column?: number | undefined;
}

/** GitHub shows ten of each level for a step, and drops the rest. */
const MAX_ANNOTATIONS = 10;

/** Names a project's files from the top of its repository, as a code host does. */
export function repositoryPaths(root: string): (file: string) => string {
  const prefix = path.relative(checkoutOf(root), root);
  return (file) => path.posix.join(prefix, file);
}

const escapeData = (text: string): string => plainText(text).replaceAll(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => escapeData(text).replaceAll(/[:,]/g, encodeURIComponent);

/** Formats annotations as workflow commands. GitHub reads them on stderr too, which keeps stdout for machine output. */
export function annotationLines(annotations: readonly Annotation[], root: string): string {
  const fromTop = repositoryPaths(root);
  const shown = [...Map.groupBy(annotations, ({ level }) => level).values()].flatMap((group) =>
    group.slice(0, MAX_ANNOTATIONS),
  );
  return shown
    .map(({ level, title, message, file, line, column }) => {
      const position = file ? { file: fromTop(file), line, col: line && column } : {};
      const properties = Object.entries({ ...position, title }).flatMap(([name, value]) =>
        value ? [`${name}=${escapeProperty(String(value))}`] : [],
      );
      return `::${level} ${properties.join(',')}::${escapeData(truncate(message, 1000))}\n`;
    })
    .join('');
}

/**
 * The runner obeys a line of the log that starts with `::`, and `##[` anywhere in one. This keeps a tool's text, or a
 * file's name, from being either.
 */
export function withoutCommands(text: string): string {
  return text.replaceAll(/^(\s*):(?=:)/gm, '$1: ').replaceAll('##[', '## [');
}
