interface Linked {
  readonly name: string;
  readonly needs?: readonly string[] | undefined;
}

/** Returns a function that finds, of `checks`, all that some checks need, directly or through another. */
export function needsAmong<Check extends Linked>(checks: readonly Check[]): (from: readonly Linked[]) => Set<Check> {
  const byName = new Map(checks.map((check) => [check.name, check]));
  const needsOf = ({ needs = [] }: Linked): Check[] => needs.flatMap((name) => byName.get(name) ?? []);
  return (from) => {
    const found = new Set(from.flatMap(needsOf));
    // A set's iterator also visits what is added on the way.
    for (const check of found) for (const need of needsOf(check)) found.add(need);
    return found;
  };
}
