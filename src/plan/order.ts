import type { PlannedCheck } from '../model/plan.ts';
import type { Order } from '../model/slots.ts';

type Ordered = Pick<PlannedCheck, 'order' | 'wave'>;

const STAGES = { first: 0, any: 1, middle: 1, single: 2, last: 3 };

const stageOf = (order: Order): number => (typeof order === 'number' ? STAGES.any : STAGES[order]);
const waveOf = (order: Order): number => (typeof order === 'number' ? order : 0);

export function compareOrder({ order: left }: Ordered, { order: right }: Ordered): number {
  return stageOf(left) - stageOf(right) || waveOf(left) - waveOf(right);
}

function shareWave(left: Ordered, right: Ordered): boolean {
  if (left.wave !== undefined) return left.wave === right.wave;
  return right.order !== 'single' && compareOrder(left, right) === 0;
}

/** Splits checks that are in run order into the groups that may run at the same time. */
export function wavesOf<Check extends Ordered>(checks: readonly Check[]): Check[][] {
  const waves: Check[][] = [];
  for (const check of checks) {
    const wave = waves.at(-1);
    if (wave?.[0] && shareWave(wave[0], check)) wave.push(check);
    else waves.push([check]);
  }
  return waves;
}
