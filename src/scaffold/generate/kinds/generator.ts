import type { Answers, BlockFile, CommandLine } from '../../../../generators/model.ts';
import type { AppKind } from '../../../model/slots.ts';
import type { Draft } from '../../../project/draft.ts';

export type GeneratorLanguage = 'ts' | 'go' | 'rust';

/** Where `generate` runs. Its paths are from the project root, which is `.`. */
export interface GeneratorContext {
  /** The path is absolute. */
  readonly root: string;
  readonly lang: GeneratorLanguage;
  /** The top of the language's workspace, or its only package. */
  readonly top: string;
  /** The directory that the user is in, or named. */
  readonly here: string;
  /** The answers that `init` created the project with. An adopted project has none. */
  readonly answers: Answers | undefined;
  /** The kind of app that the user asked for. */
  readonly appKind?: AppKind | undefined;
}

export interface Addition {
  /** A file or directory that must not exist yet. */
  readonly path: string;
  readonly files: readonly BlockFile[];
  /** Edits the existing files that must list or export the new ones. */
  wire?(draft: Draft): void;
  /** Other forms of the name in the new files, which the spell checker must accept. */
  readonly words?: readonly string[];
  readonly install?: CommandLine;
  readonly note?: string;
}

export interface Generator {
  readonly kind: string;
  readonly about: string;
  readonly takesAppKind?: boolean;
  fits(context: GeneratorContext): boolean;
  /**
   * Lists the packages that can take the addition, likeliest first. Only a generator that adds to a package has this.
   */
  packages?(context: GeneratorContext): readonly string[];
  /**
   * `parentPackage` is one of `packages`, or else the top directory. It throws `UserError` for a name that cannot work.
   */
  add(context: GeneratorContext, name: string, parentPackage: string): Addition;
}
