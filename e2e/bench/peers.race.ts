import { describe, expect, test } from 'vitest';

import { replaceIn } from '../../test/support/aged-project.ts';
import { executed } from '../../test/support/checks.ts';
import { Project, tempDir } from '../../test/support/project.ts';
import { mustRun } from '../support/provision.ts';
import { codeEditor, proseEditor } from './edits.ts';
import {
  CHECKRIDE,
  dataFiles,
  editJson,
  flatProject,
  formatAndCommit,
  modules,
  monorepoProject,
  TASK_NAMES,
  turbo,
  VITE_TASK,
  withTurbo,
  withTurboInPackages,
  withViteTask,
} from './projects.ts';
import { medianTime, printRow, race, type Runner, timeOnce } from './race.ts';

// Each side has a project of its own, so that none finds a tool's cache warmed by another.

const OURS = [CHECKRIDE];
const TURBO = turbo(TASK_NAMES);

/** Sets a project up when the first case that `-t` selects asks for it. */
function once<Value>(make: () => Promise<Value>) {
  let made: Promise<Value> | undefined;
  return () => (made ??= make());
}

async function againstTurbo(make: () => Promise<Project>) {
  const [place, theirPlace] = [await make(), await withTurbo(await make())];
  return { place, places: [place, theirPlace], both: { ours: OURS, theirs: TURBO, theirPlace } };
}

const stepEditor = (places: Project[]) =>
  codeEditor(places, 'src/part7/step3.ts', 'total + 1', (edit) => `total + ${edit + 1} - ${edit}`);

describe('a new project', () => {
  const sides = once(() => againstTurbo(flatProject));
  const unitEditor = once(async () =>
    codeEditor((await sides()).places, 'src/duration/units.ts', '3600', (edit) => `${3600 - edit} + ${edit}`),
  );

  test('unchanged', async () => {
    const { place, both } = await sides();
    race(place, { ...both, name: 'Nothing changed, new project', required: 1, target: 0.7, rounds: 41 });
  });

  test('one source edit', async () => {
    const { place, both } = await sides();
    const beforeRound = await unitEditor();
    race(place, { ...both, name: 'One source edit, new project', required: 0.8, target: 0.5, rounds: 7, beforeRound });
  });

  test('stock spelling', async () => {
    const { place, both } = await sides();
    const theirs = turbo(TASK_NAMES.map((name) => (name === 'spell' ? 'spell-stock' : name)));
    const name = "One source edit, new project, against cspell's stock config";
    race(place, { ...both, theirs, name, target: 0.5, rounds: 7, beforeRound: await unitEditor() });
  });

  test('one Markdown edit', async () => {
    const { place, places, both } = await sides();
    const beforeRound = proseEditor(places, 'README.md');
    race(place, { ...both, name: 'One Markdown edit, new project', rounds: 7, beforeRound });
  });

  test('cold', async () => {
    const { place, both } = await sides();
    const caches = ['.check', '.git/checkride-cache', '.turbo', '.fallow', 'coverage', '.vitest'];
    const inModules = ['.cache', '.vite', '.vitest-cache'].map((name) => `node_modules/${name}`);
    const cold = (side: Project, command: string[]): Runner => ({
      commands: [command],
      prepare: () => [...caches, ...inModules].map((directory) => side.remove(directory)),
    });
    const runners = { ours: cold(place, OURS), theirs: cold(both.theirPlace, TURBO) };
    race(place, { ...both, ...runners, name: 'Cold, new project', required: 1, target: 0.8, rounds: 11 });
    // A result that was left behind would make the run look quick.
    expect(place.json('.check/summary.json').checks.filter(({ cached }: { cached?: true }) => cached)).toEqual([]);
  });
});

/** Runs the command in a worktree that was just added and installed. Only the command is timed. */
function inNewWorktree(main: Project, command: string[]): Runner {
  const worktree = { place: main };
  return {
    commands: [command],
    place: () => worktree.place,
    prepare() {
      worktree.place = Object.assign(new Project(tempDir('demo')), { env: main.env });
      main.git('worktree', 'add', '--quiet', '--detach', worktree.place.dir);
      timeOnce(worktree.place, ['pnpm', 'install', '--frozen-lockfile']);
    },
  };
}

describe('100 test files', () => {
  const make = () => flatProject(modules(100));
  const sides = once(() => againstTurbo(make));
  const viteTask = once(async () => {
    const place = await withViteTask(await make());
    // Its tasks see the folders that other tasks create, so it takes a few runs before every one hits.
    let output = 'cache miss';
    for (let runs = 0; runs < 5 && output.includes('cache miss'); runs += 1)
      output = (await mustRun(place, VITE_TASK)).stdout;
    if (output.includes('cache miss')) throw new Error(`Vite Task still misses on an unchanged project:\n${output}`);
    return { name: 'Vite Task', place, runner: VITE_TASK };
  });

  test('one source edit', async () => {
    const [{ place, places, both }, other] = [await sides(), await viteTask()];
    race(place, {
      ...both,
      name: 'One source edit, 100 test files, against the quicker peer',
      otherPeer: { ...other, countsIfQuicker: true },
      required: 0.25,
      target: 0.1,
      rounds: 3,
      beforeRound: stepEditor([...places, other.place]),
    });
  });

  test('one Markdown edit', async () => {
    const [{ place, places, both }, otherPeer] = [await sides(), await viteTask()];
    const beforeRound = proseEditor([...places, otherPeer.place], 'README.md');
    const name = 'One Markdown edit, 100 test files, against Turborepo';
    race(place, { ...both, name, otherPeer, required: 0.7, target: 0.5, rounds: 7, beforeRound });
  });

  test('a commit', async () => {
    const { place, places, both } = await sides();
    const edit = proseEditor(places, 'README.md');
    const afterCommit = (side: Project, command: string[]): Runner => ({
      commands: [command],
      prepare() {
        timeOnce(side, command);
        side.commit();
      },
    });
    const runners = { ours: afterCommit(place, OURS), theirs: afterCommit(both.theirPlace, TURBO) };
    const name = 'A commit of a checked tree, 100 test files';
    race(place, { ...both, ...runners, name, required: 1, target: 0.7, rounds: 11, beforeRound: edit });
  });

  test('a new worktree', async () => {
    const { place, both } = await sides();
    await mustRun(place.commit(), OURS);
    await mustRun(both.theirPlace.commit(), TURBO);
    const runners = { ours: inNewWorktree(place, OURS), theirs: inNewWorktree(both.theirPlace, TURBO) };
    race(place, { ...both, ...runners, name: 'A new worktree, 100 test files', required: 10, target: 3, rounds: 5 });
  });
});

test('20 packages', async () => {
  const [place, theirPlace] = [await monorepoProject(), await withTurboInPackages(await monorepoProject())];
  race(place, {
    name: 'One leaf edit, 20 packages',
    ours: OURS,
    theirs: TURBO,
    theirPlace,
    required: 1,
    target: 0.5,
    rounds: 5,
    beforeRound: codeEditor(
      [place, theirPlace],
      'libs/part7/src/index.ts',
      "'part7'",
      (edit) => `'part7 ${edit}'.slice(0, 5)`,
    ),
  });
});

test('10,000 data files', async () => {
  const { place, both } = await againstTurbo(() => flatProject(dataFiles(10_000)));
  race(place, { ...both, name: 'Nothing changed, 10,000 files', target: 0.5, rounds: 21 });
});

test('2,000 source files', async () => {
  const { place, places, both } = await againstTurbo(() => flatProject(modules(200)));
  race(place, {
    ...both,
    ours: [CHECKRIDE, '--skip', 'test'],
    theirs: turbo(TASK_NAMES.filter((name) => name !== 'test')),
    name: 'One source edit, 2,000 source files, no tests',
    target: 0.5,
    rounds: 5,
    beforeRound: stepEditor(places),
  });
});

const MAX_MEGABYTES = 300;
const PRINT_PEAK = "data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";

test.for([500, 2000])('the memory of %i tests', async (count) => {
  const place = await flatProject(modules(count, 1));
  // The first run starts every test file, which may take longer than a check usually gets.
  editJson(place, 'checkride.config.json', () => ({ timeout: 0 }));
  // Threads halve that first run, and an unchanged run starts none.
  replaceIn(place, 'vitest.config.ts', /test: \{/, "test: { pool: 'threads',");
  await formatAndCommit(place);
  const time = medianTime(place, OURS, 7);
  const { stdout } = await mustRun(place, ['node', '--import', PRINT_PEAK, 'node_modules/checkride/dist/bin.js']);
  expect(executed(place)).toEqual([]);
  const peak = Math.round(Number(stdout) / 1024);
  const limit = `required ${MAX_MEGABYTES} MB${peak < MAX_MEGABYTES ? '' : ', missed'}`;
  printRow(`Nothing changed, ${count} test files`, time, `${peak} MB`, limit);
});
