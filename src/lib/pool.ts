/**
 * Runs `work` on every item, at most `limit` at a time, starting them in order. Items with the same `keyOf` never
 * overlap. After an error nothing more starts, and it is thrown once the rest have ended.
 */
export async function runPool<Item>(
  items: readonly Item[],
  limit: number,
  work: (item: Item) => Promise<void>,
  keyOf: (item: Item) => string | undefined = () => undefined,
): Promise<void> {
  const waiting = [...items];
  const running = new Map<Promise<void>, string | undefined>();
  const errors: unknown[] = [];
  const isFree = (item: Item): boolean => keyOf(item) === undefined || ![...running.values()].includes(keyOf(item));
  for (;;) {
    const index = errors.length === 0 && running.size < limit ? waiting.findIndex(isFree) : -1;
    for (const item of index === -1 ? [] : waiting.splice(index, 1)) {
      const task: Promise<void> = work(item)
        .catch((error: unknown) => void errors.push(error))
        .finally(() => running.delete(task));
      running.set(task, keyOf(item));
    }
    if (running.size === 0) break;
    if (index === -1) await Promise.race(running.keys());
  }
  if (errors.length > 0) throw errors[0];
}
