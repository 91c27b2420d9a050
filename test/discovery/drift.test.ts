import { describe, expect, test } from 'vitest';

import { adopt, repoWith } from '../support/adopt.ts';
import { initialized } from '../support/aged-project.ts';
import { expectExit } from '../support/exit.ts';
import { type Project, project } from '../support/project.ts';

const CONFIG = 'checkride.config.json';
const RECORD = '.checkride/commands.json';

function withScripts(repo: Project, scripts: Record<string, string>) {
  const manifest = repo.json('package.json');
  return repo.write({ 'package.json': { ...manifest, scripts: { ...manifest.scripts, ...scripts } } });
}

async function driftIn(repo: Project) {
  return JSON.parse((await repo.cli(['doctor', '--json'])).stdout).drift.map(({ command }) => command);
}

/** Leaves what 0.1.0 would have: its config, and no record of the commands. */
async function adoptedEarlier(repo: Project, config: object) {
  await adopt(repo);
  return repo.remove(RECORD).write({ [CONFIG]: config });
}

test('doctor lists what the scripts and CI have gained, and init adds it', async () => {
  const repo = repoWith({ lint: 'eslint src', test: 'jest' });
  await adopt(repo);
  expect(await driftIn(repo)).toEqual([]);

  withScripts(repo, { lint: 'eslint src test', 'test:api': 'node api.js', dev: 'vite' }).write({
    '.github/workflows/ci.yml':
      'on: pull_request\njobs:\n  ci:\n    steps:\n      - run: npm ci\n      - run: npm test\n      - run: ./size.sh\n',
  });
  expect(await driftIn(repo)).toEqual(['eslint src test', 'node api.js', './size.sh']);
  expect((await repo.cli(['doctor'])).stderr).toContain('no check runs "node api.js", from package.json: test:api');

  expect(await adopt(repo)).toMatch(/test-api +the "test:api" script/);
  expect(repo.json(CONFIG).checks).toEqual({
    lint: { use: 'eslint', args: ['src', 'test'] },
    test: 'jest',
    'test-api': { use: 'script', args: ['test:api'] },
    links: 'links',
  });
  expect(await driftIn(repo)).toEqual([]);
  expect(await adopt(repo)).toContain('Nothing to change');
});

test("init keeps the user's choices, and their comments", async () => {
  const repo = repoWith({ lint: 'eslint src', test: 'jest', verify: 'node verify.js', knip: 'knip' });
  await adopt(repo);
  const mine =
    '{\n  // Ours.\n  "checks": {\n    "lint": { "use": "eslint", "args": ["lib"] },\n    "test": false,\n    "dead": { "use": "knip", "onRequest": true }\n  }\n}\n';
  withScripts(repo, { 'test:unit': 'node unit.js' }).write({ [CONFIG]: mine });
  expect(await driftIn(repo)).toEqual([]);
  await adopt(repo);
  expect(repo.read(CONFIG)).toBe(mine);

  await adopt(withScripts(repo, { lint: 'eslint src test' }));
  expect(repo.read(CONFIG)).toContain('// Ours.\n  "checks": {\n    "lint": { "use": "eslint", "args": ["lib"] },');
  expect(repo.read(CONFIG)).toMatch(/"lint-eslint": \{[^}]*"src",\s+"test"/);
});

test('init --baseline runs no check whose script has gained a deploy', async () => {
  const repo = repoWith({ lint: 'node a.js' }, { 'a.js': '' });
  await adopt(repo);
  withScripts(repo, { lint: 'node a.js && npm run deploy', deploy: 'touch RELEASED' });
  const said = 'the check lint now runs "touch RELEASED", though it deploys or publishes';
  expect((await repo.cli(['doctor'])).stderr).toContain(said);
  const refused = await repo.cli(['init', '--baseline']);
  expectExit(refused, 2);
  expect(refused.stderr).toContain(said);
  expect(repo.has('RELEASED')).toBe(false);

  expect(await adopt(repo)).toContain(said);
  await adopt(repo, '--baseline');
});

describe('a repository that 0.1.0 adopted', () => {
  test('is upgraded first, since its own runtime could not read the new checks', async () => {
    const repo = await adoptedEarlier(repoWith({ test: 'mocha', 'test:unit': 'vitest' }), { checks: {} });
    const manifest = repo.json('.checkride/manifest.json');
    repo.write({ '.checkride/manifest.json': { ...manifest, build: { ...manifest.build, version: '0.1.0' } } });
    const refused = await repo.cli(['init']);
    expectExit(refused, 2);
    expect(refused.stderr).toContain('Run "checkride upgrade"');
    expect(repo.json(CONFIG)).toEqual({ checks: {} });
  });

  test('gains the checks and the prerequisites that were dropped', async () => {
    const scripts = { lint: 'eslint src', typecheck: 'prisma generate && tsc', test: 'mocha', 'test:unit': 'vitest' };
    const lint = { use: 'eslint', args: ['lib'] };
    const repo = await adoptedEarlier(repoWith(scripts), { checks: { types: 'tsc', lint, test: 'script' } });
    expect((await driftIn(repo)).toSorted()).toEqual(['prisma generate', 'vitest']);
    await adopt(repo);
    expect(repo.json(CONFIG).checks).toEqual({
      types: { use: 'tsc', needs: ['prisma-generate'] },
      lint,
      test: 'script',
      'test-unit': 'vitest',
      'prisma-generate': { command: 'prisma', args: ['generate'], order: 'first' },
    });
    expect(await adopt(repo)).toContain('Nothing to change');
  });

  test('gains targets for its members, and its own checks keep their names and run once', async () => {
    const files = {
      'pyproject.toml': '[tool.ruff]\n[tool.uv.workspace]\nmembers = ["api"]\n',
      'api/pyproject.toml': '[dependency-groups]\ndev = ["mypy", "pytest"]\n',
      'api/a.py': '',
    };
    const repo = await adoptedEarlier(project(files), { checks: { format: 'ruff', lint: 'ruff' } });
    await adopt(repo);
    const { checks } = JSON.parse((await repo.cli(['--list', '--json'])).stdout);
    const started = checks.filter(({ action }) => action !== 'skip').map(({ name }) => name);
    expect(started.toSorted()).toEqual(['api:test', 'api:types', 'format', 'links', 'lint', 'unclaimed']);
  });
});

test("doctor and the run say when a generated project's test script does more than its check", async () => {
  const repo = await initialized([]);
  const run = async () => (await repo.cli(['--only', 'links'])).stderr;
  expect([await driftIn(repo), await run()]).toEqual([[], expect.not.stringContaining('drifted')]);

  withScripts(repo, { test: 'vitest run && node --test scripts' });
  const said = 'have drifted apart: no check runs "node --test scripts"';
  expect(await run()).toContain(said);
  expect((await repo.cli(['doctor'])).stderr).toContain(said);

  const before = repo.json(CONFIG).checks;
  await adopt(repo);
  expect(repo.json(CONFIG).checks).toEqual({
    ...before,
    'test-node': expect.objectContaining({ command: 'node', args: ['--test', 'scripts'] }),
  });
  expect(await run()).not.toContain('drifted');
});
