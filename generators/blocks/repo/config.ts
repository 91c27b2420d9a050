import { deepMerge } from '../../../src/lib/deep-merge.ts';
import { valueAt } from '../../../src/lib/unknown.ts';
import { CONFIG_FILE } from '../../../src/model/names.ts';
import { compareBySlot } from '../../../src/model/slots.ts';
import type { Block, Contributions } from '../../model.ts';

const REPO_SLOTS: ReadonlySet<string> = new Set(['docs', 'links', 'spell', 'prose', 'review', 'unclaimed']);

/** Builds the config. In a project with one target, the language's checks go under that target. */
function configOf(contributions: Contributions): unknown {
  const entries = Object.entries(contributions.checks).toSorted(([a], [b]) => compareBySlot(a, b));
  const targets = contributions.config['targets'];
  // A target without a `lang` here is one that the user declared, and holds only the checks that `--add` gave it.
  const [target, ...others] = Object.keys(Object(targets)).filter((name) => valueAt(targets, name, 'lang'));
  if (target === undefined || others.length > 0)
    return deepMerge(contributions.config, { checks: Object.fromEntries(entries) });
  const { own = [], shared = [] } = Object.groupBy(entries, ([name]) => (REPO_SLOTS.has(name) ? 'shared' : 'own'));
  return deepMerge(contributions.config, {
    targets: { [target]: { checks: Object.fromEntries(own) } },
    ...(shared.length > 0 && { checks: Object.fromEntries(shared) }),
  });
}

export const config: Block = { assemble: (contributions) => [{ path: CONFIG_FILE, data: configOf(contributions) }] };
