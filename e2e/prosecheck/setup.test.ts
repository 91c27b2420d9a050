import fs from 'node:fs';

import { expect, test } from 'vitest';
import { parse } from 'yaml';

import { Project, project, tempDir } from '../../test/support/project.ts';
import { generatedProject } from '../support/generated.ts';
import { miseTools } from '../support/mise.ts';
import { mustRun, packedProduct } from '../support/provision.ts';
import { evaluator, obedient } from './support.ts';

const WORKFLOW_FLAGS = ['--github-actions', '--github-actions-incremental', '--github-actions-hash-check'];

test('the workflows pass actionlint', async (t) => {
  const { prosecheck } = await packedProduct();
  const { onPath } = await miseTools(t, { actionlint: '1.7.12', shellcheck: '0.11.0' });
  for (const flags of [WORKFLOW_FLAGS, [...WORKFLOW_FLAGS, '--sarif']]) {
    const place = project().commit();
    await mustRun(place, [prosecheck, 'init', ...flags]);
    expect(fs.readdirSync(place.path('.github/workflows'))).toHaveLength(4);
    expect(await place.run(['actionlint'], { env: onPath })).toMatchObject({ exitCode: 0, stdout: '' });
  }
});

test("each workflow's own steps run this build, in a repository with no package.json", async () => {
  const { claude, run } = await evaluator(obedient);
  const origin = project({ 'RULES.md': '# To pass\n' }).commit();
  await run(origin, ['init', ...WORKFLOW_FLAGS]);
  origin.commit().git('checkout', '--quiet', '-b', 'work');
  expect((await run(origin.write({ 'a.ts': 'x\n' }), ['lint'])).exitCode).toBe(0);
  origin.commit();

  /** Gives the job's exit code, and how often it asked the model. */
  const runJob = async (name: string) => {
    const runner = new Project();
    runner.git('clone', '--quiet', origin.dir, '.');
    const { steps } = parse(runner.read(`.github/workflows/${name}.yml`)).jobs.prosecheck;
    // The test's own copy of Claude Code is on PATH already.
    const script = steps
      .map((step) => step.run)
      .filter((line) => line && !line.startsWith('npm install --global @anthropic-ai/'));
    claude.requests.length = 0;
    const { exitCode } = await claude.run(runner, ['bash', '-ec', script.join('\n')], {
      env: { CI: 'true', RUNNER_TEMP: tempDir() },
    });
    return [exitCode, claude.requests.length];
  };
  expect(await runJob('prosecheck')).toEqual([0, 1]);
  expect(await runJob('prosecheck-merge-queue')).toEqual([0, 1]);
  expect(await runJob('prosecheck-incremental')).toEqual([0, 0]);
  expect(await runJob('prosecheck-hash-check')).toEqual([0, 0]);
  origin.write({ 'a.ts': 'later\n' }).commit();
  expect(await runJob('prosecheck-hash-check')).toEqual([1, 0]);
});

test('init --add review gives a green project whose review comments are findings', async () => {
  const { claude } = await evaluator(obedient);
  const place = await generatedProject('flat', { flags: ['--add', 'review'] });
  const checkride = (...args: string[]) => claude.run(place, [place.path('node_modules/.bin/checkride'), ...args]);
  await claude.run(place, [place.path('node_modules/.bin/prosecheck'), 'init', '--github-actions-hash-check']);
  await checkride('--only', 'review');
  expect(place.has('.prosecheck/last-user-run')).toBe(true);
  const green = await checkride('--only', 'docs,spell,links,review');
  expect([green.exitCode, place.check('review').ok], green.stderr).toEqual([0, true]);

  place.write({ 'RULES.md': '# To fail\n' });
  const red = await checkride('--only', 'review');
  expect([red.exitCode, red.stderr]).toEqual([1, expect.stringMatching(/a\.ts:1 +rules-md--to-fail +Pass the id\./)]);
});
