import fs from 'node:fs';
import path from 'node:path';

import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';

import { sh } from '../../test/support/checks.ts';
import { cloneOf } from '../../test/support/ci.ts';
import { blockIn, blocksOf, PAGES } from '../../test/support/docs.ts';
import { Project, project, tempDir, type Variables } from '../../test/support/project.ts';
import { validSarif } from '../../test/support/sarif.ts';
import { miseTools } from '../support/mise.ts';
import { mustRun, packedProduct } from '../support/provision.ts';

const CHECKS = { a: sh('test ! -e broken', { order: 'any' }), b: sh('true', { order: 'any' }), c: sh('true') };

/** `main` is green, `red` fails a check, and `weak` disables it. */
let origin: Project;

beforeAll(async () => {
  origin = project({
    'package.json': { name: 'a', devDependencies: { checkride: 'file:checkride.tgz' } },
    'checkride.tgz': fs.readFileSync((await packedProduct()).tarball),
    'checkride.config.json': { checks: CHECKS },
    '.gitignore': 'node_modules\n',
  });
  origin.env = { npm_config_audit: 'false', npm_config_offline: 'true' };
  await mustRun(origin, ['npm', 'install']);
  origin.commit().git('switch', '--quiet', '--create', 'red');
  origin.write({ broken: '' }).commit().git('switch', '--quiet', '--create', 'weak');
  origin
    .write({ 'checkride.config.json': { checks: { b: CHECKS.b, c: CHECKS.c } } })
    .commit()
    .git('switch', '--quiet', 'main');
});

function checkout(branch: string) {
  const clone = cloneOf(origin);
  clone.git('checkout', '--quiet', '--detach', `origin/${branch}`);
  return clone;
}

const installed = new Map<string, string>();

/** Runs a job's lines until one fails. What an install line made once is linked in after that. */
async function job(clone: Project, lines: string[], env: Variables = {}) {
  for (const line of lines) {
    const modules = installed.get(line);
    if (modules !== undefined) fs.symlinkSync(modules, clone.path('node_modules'));
    const result = modules === undefined ? await clone.run(['sh', '-ec', line], { env }) : undefined;
    if (line.startsWith('npm ')) installed.set(line, modules ?? clone.path('node_modules'));
    if (result?.exitCode) return result.exitCode;
  }
  return 0;
}

const linesOf = ({ steps }: { steps: { run?: string }[] }) => steps.flatMap(({ run }) => run ?? []);

test('every documented workflow, and those of Go and Rust projects, pass actionlint', async (t) => {
  const { onPath } = await miseTools(t, { actionlint: '1.7.12', shellcheck: '0.11.0' });
  const workflows = PAGES.flatMap(blocksOf)
    .map(({ content }) => content)
    .filter((text) => /^jobs:/m.test(text));
  for (const lang of ['go', 'rust']) {
    const { files } = JSON.parse((await project().cli(['init', '--lang', lang, '--dry-run', '--json'])).stdout);
    workflows.push(files.find((file) => file.path.startsWith('.github/workflows/')).contents);
  }
  expect(workflows.length).toBeGreaterThanOrEqual(4);
  const place = project(
    Object.fromEntries(workflows.map((text, index) => [`.github/workflows/${index}.yml`, text])),
  ).commit();
  expect(await place.run(['actionlint'], { env: onPath })).toMatchObject({ exitCode: 0, stdout: '' });
});

test('the GitHub recipe passes a green branch, and fails a red one and a weakened one', async () => {
  const { check } = parse(blockIn('docs/ci.md', 'upload-sarif')).jobs;
  const env = { GITHUB_ACTIONS: 'true', GITHUB_BASE_REF: 'main' };
  for (const [branch, exitCode] of Object.entries({ main: 0, red: 1, weak: 1 })) {
    const clone = checkout(branch);
    expect(await job(clone, linesOf(check), env), branch).toBe(exitCode);
    const [run] = validSarif(clone.read(check.steps.find((step) => step.with?.sarif_file).with.sarif_file)).runs;
    expect(run.invocations[0].executionSuccessful).toBe(branch !== 'red');
  }
});

test("the matrix recipe gives a whole run's verdict, and fails without one of its shards", async () => {
  const { shard, check } = parse(blockIn('docs/ci.md', 'matrix.shard')).jobs;
  const upload = shard.steps.at(-1).with;
  const [kept, dropped] = upload.path.trim().split('\n!');
  for (const [branch, exitCode] of Object.entries({ main: 0, red: 1 })) {
    const env = { GITHUB_ACTIONS: 'true', RUNNER_TEMP: tempDir() };
    const downloads = check.steps.at(-2).with.path.replace('${{ runner.temp }}', env.RUNNER_TEMP);
    for (const index of shard.strategy.matrix.shard) {
      const fill = (text: string) => text.replace('${{ matrix.shard }}', index);
      const clone = checkout(branch);
      await job(clone, linesOf(shard).map(fill), env);
      fs.cpSync(clone.remove(dropped).path(kept), path.join(downloads, fill(upload.name)), { recursive: true });
    }
    expect(await job(checkout(branch), linesOf(check), env)).toBe(exitCode);
    fs.rmSync(path.join(downloads, 'shard-3'), { recursive: true });
    expect(await job(checkout(branch), linesOf(check), env)).toBe(2);
  }
});

test('the GitLab recipe fails its check job on a red branch, and its guard job on a weakened one', async () => {
  const pipeline = parse(blockIn('docs/ci.md', 'GIT_DEPTH'));
  const env = { CI: 'true', CI_MERGE_REQUEST_DIFF_BASE_SHA: origin.git('rev-parse', 'main').trim() };
  const verdicts = [];
  for (const branch of ['red', 'weak']) {
    for (const name of ['check', 'guard']) {
      verdicts.push(await job(checkout(branch), [...pipeline.default.before_script, ...pipeline[name].script], env));
    }
  }
  expect(verdicts).toEqual([1, 0, 0, 1]);
});

test('the pre-push hook lets only a commit through that it has seen green', async () => {
  const clone = cloneOf(origin).write({ '.git/hooks/pre-push': blockIn('docs/ci.md', 'pre-push') });
  await job(clone, ['npm ci']);
  const push = async (refspec: string) => (await clone.run(['git', 'push', 'origin', refspec])).exitCode;
  expect(await push('HEAD:refs/heads/green')).toBe(0);
  expect(await push('origin/red:refs/heads/other')).toBe(1);
  clone.write({ broken: '' }).commit();
  expect(await push('HEAD:green')).toBe(1);
  clone.remove('broken');
  expect(await push('HEAD:green')).toBe(1);
  expect(await push(':green')).toBe(0);
});
