import { createColors } from 'picocolors';

import type { Env, Output } from '../../model/io.ts';

export type Style = ReturnType<typeof createColors>;

/** Colour for a terminal, unless `NO_COLOR` says otherwise. */
export function styleFor(output: Output, env: Env): Style {
  const forced = !['', '0', 'false'].includes(env['FORCE_COLOR'] ?? '');
  return createColors(!env['NO_COLOR'] && (forced || (output.isTTY === true && env['TERM'] !== 'dumb')));
}

const CONTROLS =
  // oxlint-disable-next-line no-control-regex -- these are what it removes
  /\u001B\[[0-?]*[ -/]*[@-~]|\u001B\][^\u0007\u001B]*(?:\u0007|\u001B\\)|[\u0000-\u0008\u000B-\u001F\u007F-\u009F]/g;

/** A tool's text without the codes that would steer a terminal. */
export function plainText(text: string): string {
  return text.replaceAll(CONTROLS, '');
}

export function oneLine(text: string): string {
  return plainText(text).replaceAll(/\s+/g, ' ').trim();
}
