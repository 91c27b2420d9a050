import { CONFIG_FILE } from '../core/names.ts';
import type { Target } from '../core/plan.ts';
import { setJson } from '../repo/json-edit.ts';

/** The config's text with one more target, and every other byte kept. `undefined` stands for no file yet. */
export function withTarget(
  text: string | undefined,
  { name, pack, root }: Pick<Target, 'name' | 'pack' | 'root'>,
): string {
  return setJson(text ?? '{}\n', ['targets', name], { lang: pack, root }, CONFIG_FILE);
}
