import { UserError } from '../../model/errors.ts';
import type { CheckSummary } from '../../model/summary.ts';
import { outcomeOf } from '../../report/summary/stored.ts';
import type { ShardResult } from './read.ts';
import { copiesOf, type MergedCheck, type ShardCheck } from './shard-check.ts';
import { joinSplitCheck } from './split-check.ts';

const isInOtherShard = (check: CheckSummary): boolean => check.reason_code === 'other-shard';

/** Where several shards ran a whole check, a failure wins over a pass, and a pass over a skip. */
function resultThatCounts(all: readonly ShardCheck[]): ShardCheck {
  const own = all.filter(({ check }) => !isInOtherShard(check));
  const ran =
    own.find(({ check }) => !check.ok) ??
    own.find(({ check }) => !check.skipped) ??
    own.find(({ check }) => check.argv !== undefined || check.reason_code === 'bail');
  // A shard that skips a check by its own plan may be the one that the others left it to.
  const owners = new Set(all.flatMap(({ check }) => (isInOtherShard(check) ? [check.reason] : [])));
  const isSkippedByAll = owners.size === 0;
  const isSkippedByOwner = owners.size === 1 && own.length === 1;
  const chosen = ran ?? (isSkippedByAll || isSkippedByOwner ? own[0] : undefined);
  if (chosen) return chosen;
  throw new UserError(
    `No shard ran ${all[0]?.check.name}, since their plans differ. Give every shard the same files and config.`,
  );
}

function asMerged(part: ShardCheck): MergedCheck {
  const { check, details, shard } = part;
  const { findings, baselined, excerpt, sarif, artifacts, extras } = details;
  return {
    check: check.output_file === null ? check : { ...check, root: shard.details.root },
    outcome: outcomeOf(check, { findings, baselined, excerpt }),
    sarif,
    files: copiesOf(part, [...artifacts, ...extras]),
  };
}

function checkAt(position: number, shard: ShardResult): ShardCheck {
  const [check, details] = [shard.summary.checks[position], shard.details.checks[position]];
  if (check && details?.name === check.name) return { check, details, shard };
  throw new UserError(`${shard.directory} is incomplete. Copy the shard's whole output directory.`);
}

export function mergeChecks(
  [first, ...rest]: readonly [ShardResult, ...ShardResult[]],
  root: string,
): Promise<MergedCheck[]> {
  return Promise.all(
    first.summary.checks.map(async (_, position) => {
      const all = [checkAt(position, first), ...rest.map((shard) => checkAt(position, shard))] as const;
      const isSplit = all.some(({ details }) => details.share !== undefined);
      const result = isSplit ? await joinSplitCheck(all, root) : resultThatCounts(all);
      return 'files' in result ? result : asMerged(result);
    }),
  );
}
