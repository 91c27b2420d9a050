/** One project file, as a command wants it to be. `path` is from the project root, with forward slashes. */
export type FileChange =
  | { readonly path: string; readonly action: 'keep' }
  | { readonly path: string; readonly action: 'delete'; readonly before: Uint8Array }
  | {
      readonly path: string;
      readonly action: 'create' | 'update';
      readonly contents: string | Uint8Array;
      readonly executable?: boolean;
      /** What an update replaces. The writer refuses when the file no longer holds this. */
      readonly before?: Uint8Array;
    };

/** Files as a value: `--dry-run` prints the same one that a real run writes. */
export interface Creation {
  /** Absolute. It may not exist yet. */
  readonly root: string;
  readonly files: readonly FileChange[];
}
