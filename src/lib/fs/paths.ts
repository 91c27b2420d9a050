import path from 'node:path';

// Work on names alone. Nothing here touches the disk.

export function isMarkdown(file: string): boolean {
  return /\.(md|markdown)$/i.test(file);
}

/** `directory`, then each directory above it. */
export function ancestorsOf(directory: string): string[] {
  const parent = path.dirname(directory);
  return parent === directory ? [directory] : [directory, ...ancestorsOf(parent)];
}

/** Whether `file` is `directory` or lies under it. */
export function isInside(directory: string, file: string): boolean {
  const relative = path.relative(directory, file);
  return relative !== '..' && !relative.startsWith('../') && !path.isAbsolute(relative);
}

/** `directory`, then each directory above it, up to and including `top`. */
export function ancestorsWithin(top: string, directory: string): string[] {
  return ancestorsOf(directory).filter((ancestor) => isInside(top, ancestor));
}

/** The way from `directory` to `file`, which is `.` for the directory itself. */
export function relativePath(directory: string, file: string): string {
  return path.relative(directory, file) || '.';
}
