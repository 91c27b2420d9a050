import * as z from 'zod/mini';

import { jsonText } from '../../lib/text.ts';
import type { Finding } from '../../model/finding.ts';
import type { AdapterDefinition, RunContext } from '../adapter.ts';
import { parseJson } from './parsing.ts';

const Report = z.object({
  findings: z.array(
    z.object({
      file: z.nullable(z.string()),
      line: z.nullable(z.number()),
      column: z.exactOptional(z.number()),
      rule: z.string(),
      message: z.string(),
      gates: z.boolean(),
      stableMessage: z.exactOptional(z.string()),
      detail: z.exactOptional(z.string()),
      sizes: z.exactOptional(z.array(z.number())),
      isSensitive: z.exactOptional(z.literal(true)),
    }),
  ),
});

/** The `run`, `output` and `parse` of a check whose findings are our own. Import heavy code inside `find`. */
export function builtIn(
  find: (context: RunContext) => Promise<readonly Finding[]>,
): Pick<AdapterDefinition, 'run' | 'output' | 'parse'> {
  return {
    output: { from: 'stdout', format: 'json' },
    async run(context) {
      const findings = await find(context);
      context.print(jsonText({ findings }));
      return findings.some(({ gates }) => gates) ? 1 : 0;
    },
    parse: ({ text }) => parseJson(text, Report),
  };
}
