import type { Program } from '../commands/command.ts';
import { isSlot } from '../model/slots.ts';
import { start } from './start.ts';

/** Each command is its own chunk, loaded only when it runs. */
export const CHECKRIDE: Program = {
  name: 'checkride',
  suggestCommand(word) {
    if (isSlot(word)) return `checkride --only ${word}`;
    return word === 'check' || word === 'run' ? 'checkride' : undefined;
  },
  commands: {
    // checking
    '': { load: () => import('../commands/check.ts') },
    doctor: { summary: 'Report the environment and each slot', load: () => import('../commands/doctor.ts') },
    fix: { summary: "Run each check's fix command", load: () => import('../commands/fix.ts') },
    watch: { summary: 'Rerun what each save affects', load: () => import('../commands/watch.ts') },
    triage: { summary: 'Name the likely root cause of a red run', load: () => import('../commands/triage.ts') },
    qa: {
      summary: 'Summarize coverage, mutation, duplication and complexity',
      load: () => import('../commands/qa.ts'),
    },

    // setting up
    init: { summary: 'Create a project, or adopt the one that is there', load: () => import('../commands/init.ts') },

    // baseline
    baseline: { summary: "Grandfather today's findings", load: () => import('../commands/baseline.ts') },
    'baseline diff': {
      summary: 'List the entries that the baseline gained and lost',
      load: () => import('../commands/baseline-diff.ts'),
    },
    recover: { summary: 'Mend a baseline after a bad merge', load: () => import('../commands/recover.ts') },

    // targets
    'target add': {
      summary: 'Declare a target in a repository of several languages',
      load: () => import('../commands/target-add.ts'),
    },

    // agents
    'agent-setup': {
      summary: 'Write the agent instructions and hooks',
      load: () => import('../commands/agent-setup.ts'),
    },
    'hooks add': {
      summary: 'Add agent hooks',
      load: async () => ({ command: (await import('../commands/hooks.ts')).hooksAddCommand }),
    },
    'hooks remove': {
      summary: 'Remove agent hooks',
      load: async () => ({ command: (await import('../commands/hooks.ts')).hooksRemoveCommand }),
    },
    gate: { summary: "Answer an agent's stop hook", load: () => import('../commands/gate.ts') },
    dirty: { load: () => import('../commands/dirty.ts') },
    protect: { load: () => import('../commands/protect.ts') },

    // CI
    merge: { summary: 'Join the results of shards', load: () => import('../commands/merge.ts') },
    guard: { summary: 'List what weakens the check since a base', load: () => import('../commands/guard.ts') },

    // growing
    generate: { summary: 'Add a module, a package or a rule', load: () => import('../commands/generate.ts') },
    upgrade: {
      summary: 'Bring the project to this build and its template',
      load: () => import('../commands/upgrade.ts'),
    },

    // the shell
    completions: {
      summary: 'Print a completion script for bash, zsh or fish',
      load: async () => ({ command: (await import('./completions/command.ts')).completionsCommand(CHECKRIDE) }),
    },
  },
};

export function startCheckride(): Promise<void> {
  return start(CHECKRIDE);
}
