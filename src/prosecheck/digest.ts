import { digestOf as digestOfText } from '../core/digest.ts';
/** Stands for any plain data. */
export function digestOf(...parts: readonly unknown[]): string {
  return digestOfText(JSON.stringify(parts));
}
