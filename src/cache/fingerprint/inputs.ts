import path from 'node:path';

/**
 * Something that a result depends on, as one letter for its kind and then its name. A path inside the checkout is
 * written from the project root, so that it means the same in every worktree.
 */
export type Input = string;

export const InputKind = {
  content: 'f',
  /** The content of a file that was loaded as code. */
  module: 'm',
  /** Whether the path is a file, a directory or absent. */
  presence: 'x',
  listing: 'd',
  /** Which files a resolver could take for this path or package. */
  namesakes: 'n',
  /** The files of this name in the directories above the checkout. */
  above: 'a',
  /** Which files match a search. The name is the JSON of a `GlobSearch`. */
  glob: 'g',
  variable: 'e',
  /** Where the checkout is. It has no name. */
  location: 'l',
} as const;

export type InputKind = (typeof InputKind)[keyof typeof InputKind];

/** Each input with its identity, which is a short text that changes whenever the input does. */
export type Fingerprint = ReadonlyMap<Input, string>;

export interface Checkout {
  readonly root: string;
  /** The top of the git work tree, or else the root. */
  readonly top: string;
}

export const isBelow = (directory: string, file: string): boolean =>
  file.startsWith(directory) && (file.length === directory.length || file[directory.length] === '/');

export function portableName({ root, top }: Checkout, file: string): string {
  if (file.startsWith(`${root}/`)) return file.slice(root.length + 1);
  return isBelow(top, file) ? path.relative(root, file) || '.' : file;
}

export const absolutePath = ({ root }: Checkout, name: string): string =>
  name.startsWith('/') ? name : name.startsWith('.') ? path.join(root, name) : `${root}/${name}`;

export const isContent = (input: Input): boolean => input[0] === InputKind.content || input[0] === InputKind.module;

export const isInstalled = (name: string): boolean => name.includes('node_modules/');

/** Says for `--list` how an input changed. */
export function describeChange(input: Input, before: string, now: string): string {
  const name = input.slice(1);
  switch (input[0]) {
    case InputKind.variable:
      return name === '*' ? 'the environment, which it lists, changed' : `the variable ${name} changed`;
    case InputKind.listing:
      return `the list of files in ${name} changed`;
    case InputKind.namesakes:
      return `an import of ${name} may now lead elsewhere`;
    case InputKind.above:
      return `${name} changed in a directory above the repository`;
    case InputKind.glob:
      return 'a file that it searches for was added or removed';
    case InputKind.location:
      return 'its result holds the path of another worktree';
    default:
      return `${name} ${before === 'absent' ? 'was added' : now === 'absent' ? 'was removed' : 'changed'}`;
  }
}
