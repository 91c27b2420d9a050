import path from 'node:path';

import { test } from 'vitest';

import { Project, project } from '../../test/support/project.ts';
import { generatedProject } from '../support/generated.ts';
import { mustRun, npmTools, packedProduct } from '../support/provision.ts';
import { CHECKRIDE } from './projects.ts';
import { race } from './race.ts';

const bareNode = () => ['node', project({ 'empty.js': '' }).path('empty.js')];

test('start-up', async () => {
  const { checkride } = await packedProduct();
  const place = new Project();
  race(place, {
    name: '`--version` ÷ Node',
    target: 1.3,
    rounds: 41,
    ours: [checkride, '--version'],
    theirs: bareNode(),
  });

  const createVite = path.join(await npmTools({ 'create-vite': '9.4.1' }), '.bin/create-vite');
  const prepare = () => place.remove('demo');
  const ours = { commands: [[checkride, 'init', 'demo']], prepare };
  const theirs = { commands: [[createVite, 'demo', '--template', 'vanilla-ts', '--no-interactive']], prepare };
  race(place, { name: '`init` ÷ create-vite', required: 3, target: 1.5, rounds: 21, ours, theirs });
});

test('hooks', async () => {
  const place = (await generatedProject()).write({
    'RULES.md': '# Log\n---\nmodes: reminderTimed\nreminderTimedFrequency: 1000\n---\nText.\n',
  });
  const theirs = bareNode();
  let session = 0;
  const event = (fields: object) => () => JSON.stringify({ cwd: place.dir, session_id: 'session', ...fields });
  const hook = (name: string) => [['sh', '.checkride/hook.sh', name, 'claude']];

  const reminder = {
    commands: [['node', 'node_modules/checkride/dist/prosecheck-hook.js']],
    input: event({ hook_event_name: 'PostToolUse', tool_name: 'Read' }),
  };
  race(place, { name: 'A reminder hook with nothing due ÷ Node', target: 1.5, rounds: 41, ours: reminder, theirs });
  place.remove('RULES.md');

  const edit = (file: string) => ({
    commands: hook('protect'),
    input: event({ hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: { file_path: place.path(file) } }),
  });
  race(place, {
    name: '`protect`, an ordinary edit ÷ Node',
    target: 1.5,
    rounds: 41,
    ours: edit('src/index.ts'),
    theirs,
  });
  race(place, {
    name: '`protect`, a denied edit ÷ Node',
    target: 1.5,
    rounds: 41,
    ours: edit('checkride.baseline.json'),
    theirs,
  });

  await mustRun(place, [CHECKRIDE]);
  // A new conversation has no record of its turn's start, so the gate runs the checks.
  const stop = {
    commands: hook('gate'),
    input: () => event({ hook_event_name: 'Stop', session_id: `session-${(session += 1)}` })(),
  };
  race(place, { name: 'The gate on an unchanged green tree ÷ Node', target: 2.5, rounds: 41, ours: stop, theirs });
});
