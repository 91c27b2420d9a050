import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

import { digestOf } from '../../../lib/digest.ts';
import { parsedJson, stringAt, valueAt } from '../../../lib/unknown.ts';
import type { Probe } from '../../../model/observation.ts';
import { wrapMethod } from '../shared/driver-support.ts';

interface ScriptCoverage {
  readonly url: string;
}

interface CoverageMap {
  merge(other: unknown): void;
}

type Convert = (
  coverage: { result: readonly ScriptCoverage[] },
  project: unknown,
  environment: unknown,
) => Promise<CoverageMap>;

interface Conversion {
  readonly map: string;
  /** The digest of the compiled source. */
  readonly compiled: string;
}

const AT_ONCE = 16;

/**
 * vitest compiles and parses every covered source again to map V8's counts onto it, which is most of a short run. This
 * remembers the outcome for each source. One that no test has just run is not even compiled, because the test files
 * that were reused vouch for how it compiles.
 */
export function rememberConversions(
  probe: Probe,
  provider: object,
  memoFile: string,
  hasJustRun: (url: string) => boolean,
): void {
  const read = (file: string): string =>
    probe.quietly(() => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : ''));
  const earlier: Record<string, Conversion | undefined> = Object(parsedJson(read(memoFile)));
  const compiler: { transformFile(...args: unknown[]): Promise<unknown> } = Object(provider);
  const options = JSON.stringify(valueAt(provider, 'options'));
  const current: Record<string, Conversion> = {};

  wrapMethod(provider, 'convertCoverage', async (convert: Convert, { result }, project, environment) => {
    const convertOne = async (script: ScriptCoverage): Promise<unknown> => {
      const file = script.url.startsWith('file:///') ? fileURLToPath(script.url) : undefined;
      if (file === undefined) return convert({ result: [script] }, project, environment);
      const key = digestOf(
        JSON.stringify([options, stringAt(project, 'config', 'name'), environment, script, read(file)]),
      );
      const compile = async (): Promise<string> => {
        const output: unknown = await compiler.transformFile(file, project, environment, true).catch(() => null);
        return digestOf(JSON.stringify([valueAt(output, 'code'), valueAt(output, 'map', 'mappings')]));
      };
      let entry = earlier[key];
      if (!entry || (hasJustRun(script.url) && entry.compiled !== (await compile()))) {
        // Merging changes a map in place, so each is kept as text.
        const map = JSON.stringify(await convert({ result: [script] }, project, environment));
        entry = { map, compiled: await compile() };
      }
      current[key] = entry;
      return JSON.parse(entry.map);
    };
    const merged = await convert({ result: [] }, project, environment);
    for (let start = 0; start < result.length; start += AT_ONCE) {
      // oxlint-disable-next-line no-await-in-loop -- this bounds the memory
      for (const map of await Promise.all(result.slice(start, start + AT_ONCE).map(convertOne))) merged.merge(map);
    }
    return merged;
  });
  wrapMethod(provider, 'generateCoverage', async (generate: (context: unknown) => Promise<unknown>, context) => {
    const map = await generate(context);
    try {
      probe.quietly(() => fs.writeFileSync(memoFile, JSON.stringify(current)));
    } catch {
      // The next run is only slower.
    }
    return map;
  });
}
