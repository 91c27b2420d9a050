import path from 'node:path';

import type { Creation } from '../core/creation.ts';
import { UserError } from '../core/errors.ts';
import { BASELINE_FILE } from '../core/names.ts';
import { lineEndingOf } from '../core/text.ts';
import { valueAt } from '../core/unknown.ts';
import { Draft } from '../repo/draft.ts';
import { isFile, MAX_FILE_BYTES, readText } from '../repo/files.ts';
import { readJsonc } from '../repo/json.ts';
import { type Baseline, sizeOf } from './entry.ts';
import { formatBaseline } from './format.ts';
import { readBaselineText } from './store.ts';

const indentOf = (text: string | undefined): string | undefined => /^[ \t]+(?=")/m.exec(text ?? '')?.[0];

/** Biome indents with tabs unless it is told otherwise, by its own config or by `.editorconfig`. */
function biomeIndent(root: string): string | undefined {
  const file = ['biome.json', 'biome.jsonc'].map((name) => path.join(root, name)).find(isFile);
  const config = file && readJsonc(file);
  const setting = (key: string): unknown =>
    valueAt(config, 'json', 'formatter', key) ?? valueAt(config, 'formatter', key);
  if (!config || setting('enabled') === false) return undefined;
  const width = setting('indentWidth');
  if (setting('indentStyle') === 'space') return ' '.repeat(typeof width === 'number' ? width : 2);
  return setting('indentStyle') === undefined && isFile(path.join(root, '.editorconfig')) ? undefined : '\t';
}

/**
 * The baseline as a file, indented as the project's formatter has it. `replaces` is the text that it was worked out
 * from: if the file has changed since, nothing is written.
 */
export function baselineCreation(root: string, baseline: Baseline, replaces: string | undefined): Creation {
  const indent = indentOf(replaces) ?? biomeIndent(root) ?? indentOf(readText(path.join(root, 'package.json'))) ?? '  ';
  const text = formatBaseline(baseline, indent);
  const contents = lineEndingOf(replaces ?? '') === '\n' ? text : text.replaceAll('\n', '\r\n');
  if (Buffer.byteLength(contents) > MAX_FILE_BYTES) {
    throw new UserError(
      `${sizeOf(baseline)} findings would make ${BASELINE_FILE} larger than the limit of ${MAX_FILE_BYTES / 1024 / 1024} MB. Have the tools ignore generated and vendored code.`,
    );
  }
  const draft = new Draft(root);
  draft.write(BASELINE_FILE, contents);
  if (readBaselineText(root) !== replaces) {
    throw new UserError(`${BASELINE_FILE} changed while checkride was working. Run the command again.`);
  }
  return draft.toCreation();
}
