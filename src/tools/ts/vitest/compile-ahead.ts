import { pathToFileURL } from 'node:url';

import type * as VitestNode from 'vitest/node';

import { stringAt, valueAt } from '../../../lib/unknown.ts';
import { wrapMethod } from '../shared/driver-support.ts';

type Fetch = (
  url: string,
  importer: string | undefined,
  environment: { readonly name: string },
  makesCopies: boolean | undefined,
  ...rest: unknown[]
) => Promise<unknown>;

/**
 * A worker asks for its modules one at a time, and waits while each is compiled. When it asks for its test file, this
 * compiles all that the file imports at once, in half the time. vitest 5 does the same for its VM pools, and leaves out
 * the modules that are mocked.
 */
export async function compileAhead(
  vitest: VitestNode.Vitest,
  specs: readonly VitestNode.TestSpecification[],
): Promise<void> {
  if (Number.parseInt(vitest.version) !== 5) return;
  const { createMethodsRPC }: typeof VitestNode = await import(pathToFileURL(`${vitest.distPath}/node.js`).href);
  for (const [project, own] of Map.groupBy(specs, (spec) => spec.project)) {
    const waiting = new Set(own.map(({ moduleId }) => moduleId));
    wrapMethod(Object(valueAt(project, '_transformService')), 'fetch', async (fetch: Fetch, ...args) => {
      const result = await fetch(...args);
      const [, , { name }, cacheFs = false] = args;
      const file = stringAt(result, 'id') ?? '';
      if (waiting.delete(file)) {
        // The worker meets any error again, and reports it.
        await createMethodsRPC(project, { cacheFs })
          .prewarmModuleGraph?.(name, [file])
          .catch(() => {});
      }
      return result;
    });
  }
}
