import { digestOf } from '../core/digest.ts';
/** Stands for any plain data. */
export function digestOfData(...parts: readonly unknown[]): string {
  return digestOf(JSON.stringify(parts));
}
