import { type GitContext, nulSeparated, tryGit } from '../../lib/git/git.ts';
import type { RanTest } from '../../model/evidence.ts';
import { NAME_SEPARATOR } from '../../model/test-list.ts';
import type { Delta } from '../delta.ts';
import { deltaSince } from '../guard.ts';
import { type LocatedTest, scanChanges, scanFile } from '../source/scan.ts';

export interface DeclaredTests {
  readonly delta: Delta;
  /** The tests in the files that the turn changed. */
  readonly before: readonly LocatedTest[];
  readonly after: readonly LocatedTest[];
}

export const titleOf = ({ name }: RanTest): string => name.split(NAME_SEPARATOR).at(-1) ?? '';

/** The parts of a test's name that may be in its source. pytest adds a case's values in brackets. */
export function partsOf({ name, file }: RanTest): string[] {
  return (file.endsWith('.py') ? name.replace(/\[.*\]$/s, '') : name).split(NAME_SEPARATOR);
}

/** Relates the tests that a runner reports to their source at a turn's start. */
export class TurnTests {
  readonly #context: GitContext;
  readonly #tree: string;
  readonly #found = new Map<string, Promise<string | undefined>>();
  #declared: Promise<DeclaredTests> | undefined;

  constructor(context: GitContext, tree: string) {
    this.#context = context;
    this.#tree = tree;
  }

  declared(): Promise<DeclaredTests> {
    return (this.#declared ??= deltaSince(this.#context, this.#tree).then(async (delta) => {
      const { before, after } = await scanChanges(delta);
      return {
        delta,
        before: before.flatMap(({ tests }) => tests ?? []),
        after: after.flatMap(({ tests }) => tests ?? []),
      };
    }));
  }

  /** Returns the file that named the test at the turn's start, if one did. */
  fileAtStart(test: RanTest): Promise<string | undefined> {
    const parts = partsOf(test);
    // Go's runner and Rust's name no file. A name of Go's starts with its package, and may end with subtests.
    const inGo = test.file === '' ? parts.slice(1, 2).find((part) => /^(Test|Fuzz|Example)/.test(part)) : undefined;
    const words = test.file === '' ? `${inGo ? ' ' : 'fn '}${inGo ?? parts.at(-1)}(` : (parts.at(-1) ?? '');
    const where = test.file === '' ? (inGo ? '*_test.go' : '*.rs') : `:(literal)${test.file}`;
    const search = async (): Promise<string | undefined> => {
      const listed = await tryGit(
        this.#context,
        'grep',
        '-lzF',
        '-e',
        words.replaceAll('\0', ''),
        this.#tree,
        '--',
        where,
      );
      return nulSeparated(listed ?? '')[0]?.slice(this.#tree.length + 1) ?? (await this.#fileOfTable(test));
    };
    const found = this.#found.get(where + words) ?? search();
    this.#found.set(where + words, found);
    return found;
  }

  /** A table's title has placeholders, such as `%s` or `$name`, where each case has its values. */
  async #fileOfTable(test: RanTest): Promise<string | undefined> {
    const fits = ({ name }: LocatedTest): boolean => {
      const words = name.split(/%[a-zA-Z#$]|\$\{.*?\}|\$[\w.]+/);
      return words.length > 1 && words.join('').trim() !== '' && words.every((part) => titleOf(test).includes(part));
    };
    const { before } = (await this.declared()).delta;
    await before.load([test.file]);
    return (await scanFile(test.file, before.text(test.file))).tests?.find(fits)?.file;
  }
}
