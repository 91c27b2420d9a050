import path from 'node:path';

import { test } from 'vitest';

import { Project } from '../../test/support/project.ts';
import { generatedProject } from '../support/generated.ts';
import { managerEnv } from '../support/managers.ts';
import { mustRun, packedProduct } from '../support/provision.ts';
import { CHECKRIDE } from './projects.ts';
import { race, type Runner, timeOnce } from './race.ts';

/** A checkout of another version, which has been built. */
const OTHER_BUILD = process.env.BENCH_AGAINST;
const OTHER_PROGRAM = [process.execPath, path.resolve(OTHER_BUILD ?? '', 'dist/bin.js')];

let serial = 0;

/** Runs the line in the project's own settings, as Claude Code does, in a conversation that is new each time. */
function hook(place: Project, event: string, fields: object = {}): Runner {
  const [{ hooks }] = place.json('.claude/settings.json').hooks[event];
  const payload = { cwd: place.dir, hook_event_name: event, ...fields };
  return {
    commands: [['sh', '-c', hooks[0].command]],
    input: () => JSON.stringify({ ...payload, session_id: `session-${(serial += 1)}` }),
  };
}

const edit = (place: Project, file: string) =>
  hook(place, 'PreToolUse', { tool_name: 'Write', tool_input: { file_path: place.path(file) } });

const CASES: Record<string, (place: Project) => Runner> = {
  'Nothing changed': () => ({ commands: [[CHECKRIDE]] }),
  '`protect`, an ordinary edit': (place) => edit(place, 'src/index.ts'),
  '`protect`, a denied edit': (place) => edit(place, 'checkride.baseline.json'),
  'The gate on an unchanged green tree': (place) => hook(place, 'Stop'),
  '`dirty`, nothing changed': (place) => hook(place, 'UserPromptSubmit'),
};

/** These change the project before each timing, so they come last, and have fewer rounds. */
const AFTER_AN_EDIT: Record<string, (place: Project) => Runner> = {
  'The gate after an edit that a run has checked': (place) => ({
    ...hook(place, 'Stop'),
    prepare() {
      place.write({ 'src/index.ts': `// Edit ${(serial += 1)}.\n${place.read('src/index.ts')}` });
      timeOnce(place, [CHECKRIDE]);
    },
  }),
  '`dirty`, after a new file': (place) => ({
    ...hook(place, 'UserPromptSubmit'),
    prepare: () => place.write({ [`notes/${(serial += 1)}.txt`]: '' }),
  }),
};

test.runIf(OTHER_BUILD)('against another build', async () => {
  const ours = await generatedProject();
  const theirs = await generatedProject('flat', { program: OTHER_PROGRAM });
  for (const place of [ours, theirs]) await mustRun(place, [CHECKRIDE]);
  for (const [name, runnerIn] of Object.entries({ ...CASES, ...AFTER_AN_EDIT })) {
    const rounds = name in CASES ? 101 : 15;
    race(ours, { name, rounds, ours: runnerIn(ours), theirs: runnerIn(theirs), theirPlace: theirs });
  }
});

test.runIf(OTHER_BUILD)('a new project, against another build', async () => {
  const place = Object.assign(new Project(), { env: await managerEnv('pnpm') });
  const [ours, theirs] = [[(await packedProduct()).checkride], OTHER_PROGRAM].map((program) => ({
    commands: [[...program, 'init', 'demo', '--install']],
    prepare: () => place.remove('demo'),
  }));
  race(place, { name: '`init --install`, with a warm store', rounds: 7, ours, theirs });
});
