import { BIN, type Project, project } from '../../test/support/project.ts';

/** Runs a built command with a small heap, and gives its peak memory too. */
export async function capped(place: Project, args: string[] = [], { bin = BIN, heap = 128 } = {}) {
  const spy = project({ 'peak.cjs': "process.on('exit', () => console.log(process.resourceUsage().maxRSS));" }).path(
    'peak.cjs',
  );
  const result = await place.run([process.execPath, `--max-old-space-size=${heap}`, '--import', spy, bin, ...args]);
  return { ...result, megabytes: Number(result.stdout) / 1024 };
}

export const MEGABYTE = 1024 * 1024;

export const times = <Item>(length: number, item: (index: number) => Item) =>
  Array.from({ length }, (_, index) => item(index));
