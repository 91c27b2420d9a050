import picomatch from 'picomatch';

/** Matches paths with forward slashes against any of the globs, dotfiles included. No globs match nothing. */
export function matcher(globs: readonly string[]): (file: string) => boolean {
  const patterns = globs.map((glob) => picomatch.makeRe(glob, { dot: true, flags: 's' }));
  return (file) => patterns.some((pattern) => pattern.test(file));
}

/** Like `matcher`, for globs that users write: one that names a directory covers all that is under it. */
export function pathMatcher(globs: readonly string[]): (file: string) => boolean {
  const trimmed = globs.map((glob) => glob.replace(/^\.?\//, '').replace(/\/+$/, ''));
  return matcher(trimmed.flatMap((glob) => (glob === '' || glob === '.' ? ['**'] : [glob, `${glob}/**`])));
}
