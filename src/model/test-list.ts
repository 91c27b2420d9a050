/** The names of the tests that passed or failed, by their file. A runner that names no file lists them under `''`. */
export type TestList = Readonly<Record<string, readonly string[]>>;

/** A test's name is its groups and then its title, joined by this. */
export const NAME_SEPARATOR = ' > ';

export function testListOf(tests: readonly (readonly [file: string, name: string])[]): TestList {
  const byFile = Map.groupBy(tests, ([file]) => file);
  return Object.fromEntries([...byFile].map(([file, own]) => [file, own.map(([, name]) => name)]));
}

/** The directory, in the state directory, that holds the list of each check's last whole run. */
export const TEST_LISTS_DIR = 'tests';
