import path from 'node:path';

import { matcher } from '../../lib/fs/globs.ts';
import { stringsIn, valueAt } from '../../lib/unknown.ts';

/** The overrides in a formatter's config that apply to a file, the strongest first. */
export function overridesFor(config: unknown, file: string): unknown[] {
  const applies = (override: unknown): boolean => {
    const globs = ['files', 'includes', 'include'].flatMap((key) => stringsIn(valueAt(override, key)));
    return [file, path.basename(file)].some(matcher(globs.filter((glob) => /^[^!]/.test(glob))));
  };
  return [valueAt(config, 'overrides')].flat().filter(applies).toReversed();
}
