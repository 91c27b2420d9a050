import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

import addFormats from 'ajv-formats';
import { Ajv2020 } from 'ajv/dist/2020.js';

const packageEntry = createRequire(import.meta.url).resolve('@microsoft/sarif-multitool-ts');
const schema = JSON.parse(fs.readFileSync(path.join(packageEntry, '../../assets/sarif-2.1.0.schema.json'), 'utf8'));
const ajv = addFormats(new Ajv2020({ strict: false, unicodeRegExp: false, code: { optimize: false } }));

/** Parses a SARIF log, and throws unless the SARIF 2.1.0 schema accepts it. */
export function validSarif(text: string) {
  const log = JSON.parse(text);
  if (!ajv.validate(schema, log)) throw new Error(`Invalid SARIF: ${ajv.errorsText()}`);
  return JSON.parse(text);
}
