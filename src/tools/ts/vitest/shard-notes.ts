/** What the shard driver learns inside vitest. Its paths are absolute. */
export interface ShardNotes {
  readonly isSplit: boolean;
  /** The test files of all the shards. */
  readonly suite: readonly string[];
  readonly hasCoverage: boolean;
  /** The config's `thresholds`. */
  readonly settings?: unknown;
  /** The covered files that a test loaded, where the report also has others. */
  readonly loaded?: readonly string[];
  /** The resolved thresholds. vitest does not get to them when a test fails. */
  readonly groups?: readonly { readonly files: readonly string[] }[];
}

export const notesFileOf = (reportFile: string): string => `${reportFile}.shard`;
