import fs from 'node:fs';
import path from 'node:path';

import { isDirectory } from '../../../lib/fs/files.ts';
import { isInside } from '../../../lib/fs/paths.ts';
import { parsedJson, stringsIn, valueAt } from '../../../lib/unknown.ts';
import { checkoutOf } from '../../../project/root.ts';
import type { RunContext } from '../../adapter.ts';
import { makeShadow } from './shadow.ts';

/**
 * No flag keeps tsc out of a directory, and a config elsewhere would resolve types differently. So a project that
 * includes another checkout is checked in a copy, with a config beside its own that lists the remaining files.
 */
export async function copyWithOwnFiles(
  context: RunContext,
  project: string,
  alsoReads: readonly string[],
): Promise<{ shadow: string; project: string } | undefined> {
  // Its wildcards skip hidden directories.
  const others = (await context.otherCheckouts()).filter((directory) => !/(^|\/)\./.test(directory));
  if (others.length === 0) return undefined;
  const named = path.resolve(context.cwd, project);
  const config = isDirectory(named) ? path.join(named, 'tsconfig.json') : named;
  const shown = parsedJson((await context.capture(['--showConfig', '-p', config])).stdout);
  const included = stringsIn(valueAt(shown, 'files'));
  const files = included.filter(
    (file) => !others.some((other) => isInside(path.join(context.cwd, other), path.resolve(config, '..', file))),
  );
  if (files.length === included.length) return undefined;

  const top = checkoutOf(context.root);
  const shadow = fs.mkdtempSync(path.join(context.scratchDir, 'own-'));
  await makeShadow(top, shadow, alsoReads);
  const derived = path.join(shadow, path.relative(top, config), '../tsconfig.own-files.json');
  const references = valueAt(shown, 'references');
  fs.writeFileSync(derived, JSON.stringify({ extends: `./${path.basename(config)}`, include: [], files, references }));
  return { shadow, project: derived };
}
