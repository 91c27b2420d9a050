import fs from 'node:fs';
import path from 'node:path';

import { describe, expect, test } from 'vitest';

import { sh } from '../../test/support/checks.ts';
import { cloneOf, findingsIn } from '../../test/support/ci.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { type Files, Project, project, REPO_ROOT, tempDir } from '../../test/support/project.ts';
import { validSarif } from '../../test/support/sarif.ts';
import { alternates } from '../adopt/tools.ts';
import { npmTools } from '../support/provision.ts';

interface Runner {
  readonly tool: 'vitest' | 'jest';
  readonly install: () => Promise<string>;
  /** Coverage settings. */
  readonly coverage?: object;
}

const vitestAt = (version: string) => () =>
  npmTools({ vitest: version, '@vitest/coverage-v8': version, '@vitest/coverage-istanbul': version });

const VITEST: Runner = { tool: 'vitest', install: async () => path.join(REPO_ROOT, 'node_modules') };
const VITEST_3: Runner = { tool: 'vitest', install: vitestAt('3.2.7') };
const JEST: Runner = { tool: 'jest', install: () => alternates('current') };
const ISTANBUL = { provider: 'istanbul' };
const OTHER_RUNNERS: Record<string, Runner> = {
  'vitest 5, istanbul': { tool: 'vitest', install: vitestAt('5.1.2'), coverage: ISTANBUL },
  'vitest 4, v8': { tool: 'vitest', install: vitestAt('4.1.12') },
  'vitest 4, istanbul': { tool: 'vitest', install: vitestAt('4.1.12'), coverage: ISTANBUL },
  'vitest 3, v8 from syntax': { ...VITEST_3, coverage: { experimentalAstAwareRemapping: true } },
  'vitest 3, istanbul': { ...VITEST_3, coverage: ISTANBUL },
  'Jest 30': JEST,
  'Jest 29': { tool: 'jest', install: () => alternates('previous') },
};
const RUNNERS = Object.entries({ 'vitest 5, v8': VITEST, ...(IS_LONG_RUN ? OTHER_RUNNERS : {}) });

const SOURCES = {
  'src/sign.js': `function sign(n, zero = 0) {\n  if (n > 0) return 1;\n  if (n < 0) {\n    return -1;\n  }\n  return n ? 2 : zero || n;\n}`,
  'src/util/pick.js': `const pick = (a, b) => (a ? [a].map((x) => x) : b && a);`,
  'src/util/unused.js': `function unused(a) {\n  return a ? 1 : 2;\n}`,
};

/** No shard covers `sign` alone, only one loads `pick`, and none loads `unused`. */
function suiteFor(tool: Runner['tool']): Files {
  const exported = (name: string) => (tool === 'jest' ? `module.exports = { ${name} };` : `export { ${name} };`);
  const testOf = (file: string, call: string) => {
    const name = path.basename(file);
    const load =
      tool === 'jest' ? `const { ${name} } = require('./${file}');` : `import { ${name} } from './${file}.js';`;
    return `${load}\ntest('${name}', () => {\n  expect(${call}).toBeTruthy();\n});\n`;
  };
  const sources = Object.entries(SOURCES).map(([file, code]) => [
    file,
    `${code}\n${exported(path.parse(file).name)}\n`,
  ]);
  return {
    ...Object.fromEntries(sources),
    'up.test.js': testOf('src/sign', 'sign(1)'),
    'down.test.js': testOf('src/sign', 'sign(-1)'),
    'pick.test.js': testOf('src/util/pick', 'pick(1)'),
  };
}

interface Setup {
  readonly thresholds?: object;
  /** The runner's other settings. */
  readonly settings?: object;
  readonly checks?: object;
  readonly files?: Files;
}

/** Returns a function that makes a new clone, as on another machine. */
async function machines({ tool, install, coverage }: Runner, { thresholds, settings, checks, files }: Setup) {
  const modules = await install();
  const vitest = {
    globals: true,
    coverage: { enabled: true, include: ['src/**'], thresholds, ...coverage },
    ...settings,
  };
  const jest = { collectCoverage: true, collectCoverageFrom: ['src/**'], coverageThreshold: thresholds, ...settings };
  const origin = project({
    'package.json': { private: true, devDependencies: { [tool]: '*' }, ...(tool === 'jest' && { jest }) },
    ...(tool === 'vitest' && { 'vitest.config.mjs': `export default ${JSON.stringify({ test: vitest })};\n` }),
    'checkride.config.json': { checks: { test: tool, links: false, ...checks } },
    '.gitignore': 'node_modules\n*.out\n',
    ...(files ?? suiteFor(tool)),
  }).commit();
  const packages = [tool, '@vitest/coverage-v8', '@vitest/coverage-istanbul'];
  const installed = packages.filter((name) => fs.existsSync(path.join(modules, name)));
  return () => cloneOf(origin).link(installed, modules);
}

/** Runs each shard on a machine that is then gone. */
async function runShards(machine: (index: number) => Project, count: number, flags: string[] = []) {
  const shards = new Project(tempDir('shards'));
  for (let index = 1; index <= count; index += 1) {
    const clone = machine(index);
    await clone.cli(['--shard', `${index}/${count}`, ...flags]);
    fs.renameSync(clone.path('.check'), shards.path(String(index)));
    clone.remove('.');
  }
  return shards;
}

async function merge(shards: Project, ...flags: string[]) {
  const place = project();
  return { place, ...(await place.cli(['merge', shards.dir, ...flags])) };
}

const testIn = (shards: Project, index: number) =>
  shards.json(`${index}/summary.json`).checks.find(({ name }) => name === 'test');

/** Jest 29 words a missed percentage differently. */
const inOneWording = (message: string) =>
  message.replace(
    /^(".*") coverage threshold for (\w+) \((.*)\) not met: (.*)$/,
    'Coverage for $2 ($4) does not meet $1 threshold ($3)',
  );

/** The verdict, the findings and each file's coverage, without the machine's path. */
function resultIn(place: Project) {
  const { root = place.dir } = place.check('test');
  const portable = (value: unknown) => JSON.parse(JSON.stringify(value).replaceAll(`${root}/`, ''));
  const findings = portable(findingsIn(place.path('.check'), place.dir).test ?? []);
  const file = '.check/coverage/coverage-summary.json';
  const coverage = Object.entries<object>(place.has(file) ? portable(place.json(file)) : {});
  return {
    ok: place.check('test').ok,
    findings: findings
      .map(({ file: name, line, rule, message }) => `${name}:${line} ${rule} ${inOneWording(message)}`)
      .toSorted(),
    coverage: Object.fromEntries(coverage.map(([name, summary]) => [name, { ...summary, branchesTrue: undefined }])),
  };
}

async function expectWholeResult(machine: () => Project, count: number, flags: string[] = []) {
  const whole = machine();
  await whole.cli(['--no-cache']);
  const shards = await runShards(machine, count, flags);
  const merged = await merge(shards, '--sarif', 'log.sarif');
  expect(merged.exitCode, merged.stderr).toBe(whole.check('test').ok ? 0 : 1);
  expect(resultIn(merged.place)).toEqual(resultIn(whole));
  return { ...merged, shards, whole, result: resultIn(whole) };
}

const MISSED = {
  vitest: {
    lines: 99,
    functions: 10,
    branches: -1,
    'src/util/**': { 100: true },
    'src/s*.js': { statements: -1 },
    'none/**': { lines: 50 },
  },
  jest: {
    global: { lines: 99, branches: -1 },
    './src/util/': { functions: 90 },
    'src/util/*.js': { lines: 50 },
    './none': { lines: 1 },
  },
};

describe.for(RUNNERS)('%s', ([, runner]) => {
  const { tool } = runner;

  test('merge misses the floor just as a whole run does, and only with every share', async () => {
    const machine = await machines(runner, { thresholds: MISSED[tool] });
    const { place, shards, result } = await expectWholeResult(machine, 2);
    expect([1, 2].map((index) => testIn(shards, index).ok)).toEqual([true, true]);
    expect(Object.keys(result.coverage).toSorted()).toEqual([...Object.keys(SOURCES), 'total']);
    expect(result.findings.filter((line) => line.includes(' coverage ')).length).toBeGreaterThan(4);

    expect(place.check('test')).toMatchObject({ shards: 2, output_file: 'test.merged.json' });
    expect(place.json('.check/test.merged.json').tests).toBe(3);
    expect(['test.json', 'test.shard-2.json'].map((name) => place.has(`.check/${name}`))).toEqual([false, true]);
    expect(validSarif(place.read('log.sarif')).runs[0].results).toHaveLength(result.findings.length);
    const { causes } = JSON.parse((await place.cli(['triage', '--json'])).stdout);
    expect(causes).toMatchObject([{ check: 'test', findings: result.findings.length }]);
    const { covered, total } = result.coverage.total.lines;
    expect((await place.cli(['qa'])).stderr).toContain(`covered (${covered} of ${total})`);

    const details = shards.json('2/shard.json');
    const { share } = details.checks.find(({ name }) => name === 'test');
    delete share.coverage;
    expect(await merge(shards.write({ '2/shard.json': details }))).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('a shard left no coverage'),
    });
    delete details.checks.find(({ name }) => name === 'test').share;
    expect(await merge(shards.write({ '2/shard.json': details }))).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('Not every shard ran its share of test'),
    });
  });

  test.runIf(IS_LONG_RUN)('more shards than files meet a floor that none meets alone, with no probe', async () => {
    const floor = { lines: 60 };
    const machine = await machines(runner, { thresholds: tool === 'jest' ? { global: floor } : floor });
    expect((await expectWholeResult(machine, 4, ['--no-cache'])).result.ok).toBe(true);
  });

  test.runIf(IS_LONG_RUN)('thresholds that cover each file are judged alike', async () => {
    const thresholds = {
      vitest: { perFile: true, lines: 90, 'src/util/**': { functions: 50 }, 'src/*.js': { perFile: { branches: 99 } } },
      jest: { global: { lines: 99 }, './src/**/*.js': { branches: -1 } },
    }[tool];
    expect((await expectWholeResult(await machines(runner, { thresholds }), 2)).result.ok).toBe(false);
  });

  test.runIf(IS_LONG_RUN)('the failures of all shards are joined', async () => {
    const red = `test('red', () => {\n  expect(1).toBe(2);\n});\n`;
    const files = { ...suiteFor(tool), 'up.test.js': red, 'down.test.js': red, 'pick.test.js': red };
    const { result } = await expectWholeResult(await machines(runner, { thresholds: MISSED[tool], files }), 2);
    expect(result.findings.filter((line) => line.includes(' test red'))).toHaveLength(3);
  });

  test.runIf(IS_LONG_RUN).for([
    ['no test ran', {}],
    ['every test is skipped', { 'a.test.js': `test.skip('a', () => {});\n` }],
  ])('only merge says that %s', async ([message, files]) => {
    const shards = await runShards(await machines(runner, { files }), 2);
    expect([1, 2].map((index) => testIn(shards, index).ok)).toEqual([true, true]);
    expect(await merge(shards)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) });
  });
});

describe.for(Object.entries({ vitest: VITEST, ...(IS_LONG_RUN && { jest: JEST }) }))('%s', ([tool, runner]) => {
  test('a share is never replayed as the whole, nor the whole as a share', async () => {
    const place = (await machines(runner, { thresholds: MISSED[tool] }))();
    const shareOf = () => place.json('.check/shard.json').checks.find(({ name }) => name === 'test').share;
    await place.cli(['--shard', '1/2']);
    const share = shareOf();
    expect((await place.cli()).exitCode).toBe(1);
    expect((await place.cli(['--shard', '1/2'])).exitCode).toBe(0);
    expect(shareOf()).toEqual(share);
    expect(place.check('test').cached).toBe(true);
  });

  test.runIf(IS_LONG_RUN)('each share runs after its need', async () => {
    const checks = { make: sh('touch made.out'), test: { use: tool, needs: ['make'] } };
    const { place } = await expectWholeResult(await machines(runner, { thresholds: MISSED[tool], checks }), 2);
    expect(place.check('test').shards).toBe(2);
  });

  test.runIf(IS_LONG_RUN)("a reviewer's run splits too", async () => {
    const machine = await machines(runner, { thresholds: MISSED[tool] });
    const [whole, shards] = [machine(), new Project(tempDir('shards'))];
    await whole.cli();
    for (const index of [1, 2]) await machine().cli(['--shard', `${index}/2`, '--out', shards.path(String(index))]);
    expect(resultIn((await merge(shards)).place)).toEqual(resultIn(whole));
    expect([1, 2].map((index) => testIn(shards, index).ok)).toEqual([true, true]);
  });

  test.runIf(IS_LONG_RUN)('shards with different test files do not merge', async () => {
    const machine = await machines(runner, {});
    const shards = await runShards((index) => (index === 1 ? machine() : machine().remove('up.test.js')), 2);
    expect(await merge(shards)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('differ in their test') });
  });
});

test.runIf(IS_LONG_RUN).for<[string, Runner, Setup]>([
  ['vitest without isolation', VITEST, { settings: { isolate: false } }],
  ["vitest 3's default V8 coverage", VITEST_3, {}],
  ["Jest's V8 coverage", JEST, { settings: { coverageProvider: 'v8' } }],
  ['a --shard of its own', VITEST, { checks: { test: { use: 'vitest', args: ['--shard=1/2'] } } }],
  ['an order', VITEST, { checks: { test: { use: 'vitest', order: 'middle' } } }],
])('a suite stays in one shard with %s', async ([, runner, setup]) => {
  const machine = await machines(runner, { thresholds: MISSED[runner.tool], ...setup });
  const { place, shards, result } = await expectWholeResult(machine, 2);
  expect([testIn(shards, 1).ok, testIn(shards, 2).reason_code]).toEqual([false, 'other-shard']);
  expect([place.check('test').output_file, result.coverage.total]).toEqual(['test.json', expect.anything()]);
});
