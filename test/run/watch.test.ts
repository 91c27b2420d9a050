import { expect, test } from 'vitest';

import { runWatch, type Summary } from '../../src/index.ts';
import { projectWith, ran, sh, until } from '../support/checks.ts';
import { cleanEnv } from '../support/project.ts';

test('watch reruns what a save affects, drops an outdated run, survives a bad config, and fills the cache', async () => {
  const checks = {
    a: sh('if grep -q hang a.txt; then touch .check/hanging; sleep 600; fi; ! grep -q bad a.txt', {
      inputs: ['a.txt'],
    }),
    b: sh('echo $$ > out/log', { inputs: ['b.txt'] }),
  };
  const place = projectWith(checks, { 'a.txt': '', 'b.txt': '', '.gitignore': 'out\n', 'out/log': '' }).commit();
  const runs: Summary[] = [];
  const stop = new AbortController();
  let output = '';
  const watching = runWatch({
    cwd: place.dir,
    env: cleanEnv(),
    signal: stop.signal,
    stderr: { write: (text) => (output += text) },
    onRun: (summary) => runs.push(summary),
  });

  await until(() => runs.length === 1);
  place.write({ 'a.txt': 'hang' });
  await until(() => place.has('.check/hanging'));
  place.write({ 'a.txt': 'bad' });
  await until(() => runs.length === 2);
  expect([runs[1].ok, ran(place)]).toEqual([false, ['a', 'b (cached)']]);

  place.write({ 'checkride.config.json': '{' });
  await until(() => output.includes('invalid JSON'));
  place.write({ 'checkride.config.json': { checks }, 'a.txt': 'good' });
  await until(() => runs.at(-1)?.ok);
  stop.abort();
  expect(await watching).toEqual({ exitCode: 0 });

  await place.cli();
  expect(ran(place)).toEqual(['a (cached)', 'b (cached)']);
});
