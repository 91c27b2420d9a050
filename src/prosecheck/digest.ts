import { hashOfData as digestOfText } from '../core/digest.ts';
/** Stands for any plain data. */
export function hashOfData(...parts: readonly unknown[]): string {
  return digestOfText(JSON.stringify(parts));
}
