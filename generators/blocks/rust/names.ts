import { UserError } from '../../../src/model/errors.ts';
import type { Answers } from '../../model.ts';

const KEYWORDS =
  'abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try type typeof unsafe unsized use virtual where while yield';
/** Crates that come with Rust, and directories that cargo puts beside a binary. */
const TAKEN = 'alloc core proc_macro std test build deps examples incremental';
const RESERVED: ReadonlySet<string> = new Set(`${KEYWORDS} ${TAKEN}`.split(' '));

/** Returns the name by which Rust code imports a package. */
export function crateName(name: string): string {
  return name.replaceAll('-', '_');
}

export function isCrateName(name: string): boolean {
  return /^[a-z][a-z\d]*([-_][a-z\d]+)*$/.test(name) && name.length <= 64 && !RESERVED.has(crateName(name));
}

export function resolveRustNames(answers: Answers): Answers {
  if (isCrateName(answers.name)) return answers;
  throw new UserError(
    `Rust cannot use "${answers.name}" as a name. Pass --name with lower-case words and hyphens, such as my-tool, and no word that Rust reserves.`,
  );
}
