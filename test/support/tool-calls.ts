import { usesIn } from '../../src/scaffold/adopt/tool-uses.ts';

/** The checks that adoption makes of one command, whose words are separated by single spaces. */
export function checksOf(command: string) {
  const place = { directory: '.', via: [], scripts: [], hasGraph: false };
  const uses = usesIn({ ...place, words: command.split(' '), env: {}, opaque: false });
  return uses.map(({ slot, adapter, args }) => ({ slot, use: adapter?.name, args }));
}
