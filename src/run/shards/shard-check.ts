import fs from 'node:fs';
import path from 'node:path';

import { UserError } from '../../model/errors.ts';
import type { Outcome } from '../../model/plan.ts';
import type { CheckSummary } from '../../model/summary.ts';
import { artifactStem, extrasDirectoryOf } from '../../report/artifacts.ts';
import type { SarifResult } from '../../report/sarif/log.ts';
import { artifactPath } from '../../report/summary/stored.ts';
import { findAdapter } from '../../tools/registry.ts';
import type { ShardResult } from './read.ts';
import type { ShardFile } from './shard-file.ts';

/** One check, as one shard reports it. */
export interface ShardCheck {
  readonly check: CheckSummary;
  readonly details: ShardFile['checks'][number];
  readonly shard: ShardResult;
}

interface OutputFile {
  /** From the output directory. */
  readonly name: string;
  readonly contents: string | Buffer;
}

/** One check of the merged run. */
export interface MergedCheck {
  readonly check: CheckSummary;
  readonly outcome: Outcome;
  readonly sarif: readonly SarifResult[];
  readonly files: readonly OutputFile[];
}

/** Reads files of a check from its shard, which may be untrusted: each must be an artifact or an extra of that check. */
export function copiesOf(
  { check, shard }: ShardCheck,
  names: readonly string[],
  rename: (name: string) => string = (name) => name,
): OutputFile[] {
  const extras = findAdapter(check.pack, check.slot, check.adapter)?.extras;
  const prefixes = [
    `${artifactStem(check)}.`,
    ...(extras ? [path.posix.join(extrasDirectoryOf(check), extras, '/')] : []),
  ];
  return names.map((name) => {
    const source = artifactPath(shard.directory, name);
    if (source === undefined || !prefixes.some((prefix) => path.posix.normalize(name).startsWith(prefix))) {
      throw new UserError(`${path.join(shard.directory, name)} is missing. Copy the shard's whole output directory.`);
    }
    return { name: rename(name), contents: fs.readFileSync(source) };
  });
}
