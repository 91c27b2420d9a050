export interface Shard {
  /** Counts from 1. */
  readonly index: number;
  readonly count: number;
}

export const shardName = ({ index, count }: Shard): string => `${index}/${count}`;
