import type { TestProject, Vitest } from 'vitest/node';

import { valueAt } from '../../../lib/unknown.ts';

/** Without isolation, one file's test can pass only because of another's. */
export function isIsolated({ config }: TestProject, { config: root }: Vitest): boolean {
  const settings = [config, root].flatMap((each) => [each, valueAt(each, 'poolOptions', config.pool)]);
  return !settings.some(
    (each) => valueAt(each, 'isolate') === false || valueAt(each, 'singleFork') || valueAt(each, 'singleThread'),
  );
}
