import { createColors } from 'picocolors';

import type { Env, Output } from '../../model/io.ts';

export type Style = ReturnType<typeof createColors>;

/** Colour for a terminal, unless `NO_COLOR` says otherwise. */
export function styleFor(output: Output, env: Env): Style {
  const forced = !['', '0', 'false'].includes(env['FORCE_COLOR'] ?? '');
  return createColors(!env['NO_COLOR'] && (forced || (output.isTTY === true && env['TERM'] !== 'dumb')));
}
