import path from 'node:path';

import { readText } from '../../../lib/fs/files.ts';
import { stringAt, valueAt } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import type { Scope } from '../../adapter.ts';
import { loadInstalled } from '../shared/installed.ts';
import { includesComponent } from '../tsc/projects.ts';

/**
 * vue-tsc says nothing of a template that does not parse, and drops the errors in it, which would look like a fix. So
 * this asks the parser that the project builds with. That of Vue 2 takes other arguments, and is not asked.
 */
export function assertComponentsParse(scope: Scope, tsconfigs: readonly string[]): void {
  const components = scope.files.filter((file) => file.endsWith('.vue'));
  const compiler = components.length > 0 ? loadInstalled(scope, 'vue/compiler-sfc', 'nuxt') : undefined;
  const parse = valueAt(compiler, 'parse');
  if (typeof parse !== 'function' || !stringAt(compiler, 'version')?.startsWith('3.')) return;
  // The expressions in a template are left to vue-tsc.
  const options = { sourceMap: false, templateParseOptions: { prefixIdentifiers: false } };
  for (const file of components) {
    const errors = [valueAt(parse(readText(path.join(scope.cwd, file)) ?? '', options), 'errors')].flat();
    // Only the parser's own errors have a code. The others are about such things as an empty file.
    const error = errors.find((each) => valueAt(each, 'code') !== undefined);
    if (error instanceof Error && includesComponent(scope.cwd, tsconfigs, file)) {
      const line = Number(valueAt(error, 'loc', 'start', 'line') ?? 1);
      throw new UserError(`${file}:${line} does not parse: ${error.message}`);
    }
  }
}
