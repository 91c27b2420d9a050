import { indentOf } from '../lib/formats/json-layout.ts';
import { MAX_FILE_BYTES } from '../lib/fs/files.ts';
import { lineEndingOf } from '../lib/text.ts';
import type { Creation } from '../model/creation.ts';
import { UserError } from '../model/errors.ts';
import { BASELINE_FILE } from '../model/names.ts';
import { Draft } from '../project/draft.ts';
import { jsonStyleOf } from '../tools/formatter-style.ts';
import { type Baseline, sizeOf } from './entry.ts';
import { formatBaseline } from './format.ts';

/**
 * The baseline as a file, indented as the project's formatter has it. `replaces` is the text that it was worked out
 * from: if the file has changed since, nothing is written.
 */
export function baselineCreation(root: string, baseline: Baseline, replaces: string | undefined): Creation {
  const indent = /^[ \t]+(?=")/m.exec(replaces ?? '')?.[0] ?? indentOf(jsonStyleOf(root, BASELINE_FILE));
  const text = formatBaseline(baseline, indent);
  const contents = lineEndingOf(replaces ?? '') === '\n' ? text : text.replaceAll('\n', '\r\n');
  if (Buffer.byteLength(contents) > MAX_FILE_BYTES) {
    throw new UserError(
      `${sizeOf(baseline)} findings would make ${BASELINE_FILE} larger than the limit of ${MAX_FILE_BYTES / 1024 / 1024} MB. Have the tools ignore generated and vendored code.`,
    );
  }
  const draft = new Draft(root);
  draft.write(BASELINE_FILE, contents);
  const creation = draft.toCreation();
  // Where the file already holds the new text, there is nothing to overwrite.
  if (
    creation.files.some(
      (file) => file.action !== 'keep' && (file.before && new TextDecoder().decode(file.before)) !== replaces,
    )
  ) {
    throw new UserError(`${BASELINE_FILE} changed while checkride was working. Run the command again.`);
  }
  return creation;
}
