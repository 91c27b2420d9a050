import { test } from 'vitest';

import { CHECKRIDE, dataFiles, editor, flatProject, modules, monorepoProject, TASK_NAMES, turbo } from './projects.ts';
import { race } from './race.ts';

const both = { ours: [CHECKRIDE], theirs: turbo(TASK_NAMES) };
const withoutTests = {
  ours: [CHECKRIDE, '--skip', 'test'],
  theirs: turbo(TASK_NAMES.filter((name) => name !== 'test')),
};

test('a new project', async () => {
  const place = await flatProject();
  const editSource = editor(place, 'src/duration/units.ts');
  race(place, { ...both, name: 'Nothing changed, new project', target: 0.7, rounds: 41 });
  race(place, { ...both, name: 'One source edit, new project', target: 0.7, rounds: 7, beforeRound: editSource });
  const stock = turbo(TASK_NAMES.map((name) => (name === 'spell' ? 'spell-stock' : name)));
  race(place, {
    ...both,
    theirs: stock,
    name: 'The same, against stock configs',
    target: 0.5,
    rounds: 7,
    beforeRound: editSource,
  });
  race(place, { ...both, name: 'One Markdown edit', rounds: 7, beforeRound: editor(place, 'README.md') });
  const forget = () =>
    ['.check', '.turbo', '.fallow', 'coverage', 'node_modules/.vite'].map((directory) => place.remove(directory));
  race(place, {
    name: 'Cold',
    target: 0.8,
    rounds: 5,
    ours: { commands: [both.ours], prepare: forget },
    theirs: { commands: [both.theirs], prepare: forget },
  });
});

test('10,000 files', async () => {
  const place = await flatProject(dataFiles(10_000));
  race(place, { ...both, name: 'Nothing changed, 10,000 files', target: 0.5, rounds: 21 });
});

test('2,000 source files', async () => {
  const place = await flatProject(modules(2000, 200));
  const beforeRound = editor(place, 'src/part7/step3.ts');
  race(place, {
    ...withoutTests,
    name: 'One source edit, 2,000 source files, no tests',
    target: 0.5,
    rounds: 5,
    beforeRound,
  });
  race(place, { ...both, name: 'One source edit, 200 test files', rounds: 1, beforeRound });
});

test('20 packages', async () => {
  const place = await monorepoProject();
  race(place, {
    ...both,
    name: 'One leaf edit, 20 packages',
    rounds: 3,
    beforeRound: editor(place, 'libs/part7/src/index.ts'),
  });
});
