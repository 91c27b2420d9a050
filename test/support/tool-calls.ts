import { usesIn } from '../../src/tasks/tool-uses.ts';

/** The checks that adoption makes of one command, whose words are separated by single spaces. */
export function checksOf(command: string) {
  const uses = usesIn({ words: command.split(' '), isOpaque: false });
  return uses.map(({ slot, adapter, args }) => ({ slot, use: adapter?.name, args }));
}
