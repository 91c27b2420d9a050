import type { Io } from '../core/io.ts';
import type { Origin, PlannedCheck } from '../core/plan.ts';
import type { Order } from '../core/slots.ts';
import { selectChecks } from '../plan/select.ts';
import { locateSite } from '../plan/site.ts';
import { columnsFor, tagOf } from '../report/progress.ts';
import { openSession } from './open.ts';
import type { RunSettings } from './options.ts';

export interface ListedCheck {
  readonly name: string;
  readonly adapter: string | null;
  readonly origin?: Origin;
  readonly order: Order;
  readonly action: 'run' | 'cached' | 'skip' | 'fail';
  readonly reason: string;
}

function actionOf({ skip, missing }: PlannedCheck): Pick<ListedCheck, 'action' | 'reason'> {
  if (skip !== undefined) return { action: 'skip', reason: skip };
  if (missing) return { action: 'fail', reason: `${missing.missing}. Run: ${missing.install}` };
  return { action: 'run', reason: 'selected' };
}

/** `--list`: the plan and its reasons. */
export async function listRun(io: Io, settings: RunSettings): Promise<ListedCheck[]> {
  const { session } = await openSession(locateSite(io, settings), io, settings);
  const checks = selectChecks(session.plan.checks, settings);
  const columnsOf = columnsFor(checks);
  const listed = checks.map((check) => {
    const { action, reason } = actionOf(check);
    io.stderr.write(
      `${columnsOf(check)}  ${action.padEnd(6)}  ${reason}${action === 'skip' ? '' : `  ${tagOf(check)}`}\n`,
    );
    return { name: check.name, adapter: check.adapter, origin: check.origin, order: check.order, action, reason };
  });
  if (settings.json) io.stdout.write(`${JSON.stringify({ checks: listed }, null, 2)}\n`);
  return listed;
}
