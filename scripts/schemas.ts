import fs from 'fs-extra';
import * as z from 'zod';

import { Config } from '../src/config/schema.ts';
import { SummarySchema } from '../src/report/summary/schema.ts';

/** The JSON Schemas come from the validators, so the two cannot disagree. */
export function writeSchemas(): void {
  const schemas = { config: Config, summary: SummarySchema };
  for (const [name, schema] of Object.entries(schemas)) {
    const json = { title: `checkride ${name}`, ...z.toJSONSchema(schema, { target: 'draft-7', io: 'input' }) };
    fs.outputJsonSync(`schema/checkride.${name}.schema.json`, json, { spaces: 2 });
  }
}
