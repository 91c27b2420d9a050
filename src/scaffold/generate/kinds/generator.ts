import type { Answers, BlockFile, CommandLine } from '../../../../generators/model.ts';
import type { Draft } from '../../../project/draft.ts';

export type GrowingLanguage = 'ts' | 'go' | 'rust';

/** Where `generate` runs. Its paths are from the project root, which is `.`. */
export interface GeneratorContext {
  /** Absolute. */
  readonly root: string;
  readonly lang: GrowingLanguage;
  /** The top of the language's workspace, or its only package. */
  readonly top: string;
  /** The directory that the user is in, or named. */
  readonly here: string;
  /** How `init` created the project; absent for one that it did not create. */
  readonly answers: Answers | undefined;
}

export interface Addition {
  /** A file or directory that must not exist yet. */
  readonly path: string;
  readonly files: readonly BlockFile[];
  /** Edits the files that must know of the new ones. */
  wire?(draft: Draft): void;
  /** Spellings of the name that the new files hold. */
  readonly words?: readonly string[];
  readonly install?: CommandLine;
  readonly note?: string;
}

export interface Generator {
  readonly kind: string;
  readonly about: string;
  fits(site: GeneratorContext): boolean;
  /** For one that adds to a package: the packages that can take it, the likeliest first. */
  homes?(site: GeneratorContext): readonly string[];
  /** `home` is one of `homes`, or else the site's top. Throws `UserError` for a name that cannot work. */
  add(site: GeneratorContext, name: string, home: string): Addition;
}
