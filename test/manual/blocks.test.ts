import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

import { globbySync } from 'globby';
import { expect, test } from 'vitest';

import { age, initialized, replaceIn } from '../support/aged-project.ts';
import { executed, projectWith, sh } from '../support/checks.ts';
import { blockIn, runBlock } from '../support/docs.ts';
import { expectExit } from '../support/exit.ts';
import { BASELINE, keysIn, linted } from '../support/legacy-repo.ts';
import { library, PACKAGE } from '../support/library-project.ts';
import { Project, project, REPO_ROOT } from '../support/project.ts';
import { CONFIG as PROSECHECK_CONFIG, repo as repoWithStub } from '../support/prosecheck.ts';
import { expectGreen, expectRed } from '../support/verdict.ts';

// The blocks of the manual that need no install. Those that do are in the e2e tests that install already.

const CONFIG = 'checkride.config.json';

test.each([
  blockIn('docs/configuration.md', '"licenses"'),
  blockIn('docs/configuration.md', '"extends"'),
  blockIn('docs/cache.md', '"cacheIgnore"'),
  blockIn('docs/slots.md', '"pack"'),
])('the config %# loads', async (config) => {
  const bases = { 'node_modules/@acme/checkride-preset/checkride.config.json': {}, 'team.json': {} };
  expectExit(await project({ [CONFIG]: config, 'package.json': {}, ...bases }).cli(['--list']), 0);
});

test('configuration: a need runs first, also under --only', async () => {
  const place = project({
    [CONFIG]: blockIn('docs/configuration.md', '"needs"'),
    'scripts/generate.js': "require('node:fs').writeFileSync('made.js', '');\n",
    'made.test.js': "require('./made.js');\n",
  });
  expectExit(await place.cli(['--only', 'test']), 0);
  expect(executed(place)).toEqual(['generate', 'test']);
});

test('agents: the hooks come and go, and a narrowed gate says so', async () => {
  const place = projectWith({ test: sh('false'), own: sh('true') }).commit();
  await runBlock(place, blockIn('docs/agents.md', 'checkride agent-setup'));
  expect(place.read('AGENTS.md')).toContain('Definition of done');
  expect(place.git('ls-files', '--others')).not.toMatch(/hooks\.json|settings\.json/);

  place.write({ [CONFIG]: { ...place.json(CONFIG), ...JSON.parse(blockIn('docs/agents.md', '"gate"')) } }).commit();
  const answer = JSON.parse((await place.cli(['gate'], { input: '{}' })).stdout);
  expect(answer).toEqual({ systemMessage: expect.stringContaining('not the full check') });
});

test('baseline: the commands record the file that is shown', async () => {
  const place = linted({ 'src/a.js': 'export const same = (a, b) => a == b;\n' }).commit();
  await runBlock(place, blockIn('docs/baseline.md', 'git add checkride.baseline.json'));
  expect(keysIn(place)).toHaveLength(1);
  expect(place.git('show', `:${BASELINE}`)).toBe(blockIn('docs/baseline.md', '"schema_version": 2'));
});

test('cache: --list names the file that changed, and --no-cache runs a cached check', async () => {
  const place = project({ [CONFIG]: {}, 'README.md': '# One\n' }).commit();
  const script = blockIn('docs/cache.md', 'checkride --no-cache');
  await runBlock(place, 'checkride');
  expect((await runBlock(place, script)).stderr).toMatch(/links +cached/);
  expect(executed(place)).toEqual(['links']);
  expect((await runBlock(place.write({ 'README.md': '# Two\n' }), script)).stderr).toContain('README.md changed');
});

test('ci: guard prints what is shown', async () => {
  const cart = "import { test } from 'vitest';\n\ntest('totals', () => run());\n";
  const place = project({
    [CONFIG]: {},
    '.oxlintrc.json': { rules: { eqeqeq: 'error' } },
    'src/cart.ts': 'export const a = 1;\n',
    'test/cart.test.ts': cart,
  }).commit();
  replaceIn(place, '.oxlintrc.json', 'error', 'off');
  replaceIn(place, 'src/cart.ts', /$/, '// @ts-ignore\nexport const b = 2;\n');
  replaceIn(place, 'test/cart.test.ts', "test('", "test.skip('");
  expect(expectExit(await place.cli(['guard', '--base', 'HEAD']), 1).replaceAll(/^ +/gm, '')).toContain(
    blockIn('docs/ci.md', '[suppression]'),
  );
});

test('languages: target add writes the targets that are shown', async () => {
  const place = project({ 'web/package.json': {}, 'services/api/go.mod': 'module api\n' }).commit();
  await runBlock(place, blockIn('docs/languages.md', 'checkride target add'));
  const shown = blockIn('docs/languages.md', '"targets"');
  expect(JSON.parse(shown)).toMatchObject(place.json(CONFIG));
  expect(expectExit(await place.write({ [CONFIG]: shown }).cli(['--list']), 0)).toMatch(/api:lint +staticcheck/);
});

test('prosecheck: the commands run, and the rule and the settings load', async () => {
  const place = repoWithStub({ 'jobs.ts': '' }).commit();
  await runBlock(place, blockIn('docs/prosecheck.md', 'prosecheck init --rules'));
  expect(place.takeCalls()).not.toEqual([]);

  place.write({
    'RULES.md': '',
    'src/RULES.md': blockIn('docs/prosecheck.md', 'requestId'),
    'docs/adr/1.md': '# Use queues\n\n## Rules\n\nNo job runs in a request.\n',
    [PROSECHECK_CONFIG]: blockIn('docs/prosecheck.md', '"ruleCalculators"'),
  });
  const { stdout } = await place.remove('RULES.md').prosecheck(['list-rules', '--json']);
  expect(stdout).toContain('"src-rules-md--the-request-id-reaches-every-background-job"');
  expect(stdout).toContain('Use queues');
  const { stderr } = await runBlock(place, blockIn('docs/prosecheck.md', 'prosecheck install-hooks'));
  expect(stderr).toMatch(/request.id.reaches/);

  place.write({ [PROSECHECK_CONFIG]: blockIn('docs/prosecheck.md', '"environments"') });
  const settings = await place.prosecheck(['config', 'list'], { env: { CI: 'true' } });
  expect(settings.stdout + settings.stderr).toMatch(/timeout\W+600/);
});

test('shapes: the command creates the monorepo that the table describes', async () => {
  const place = project();
  await runBlock(place, blockIn('docs/shapes.md', '--shape monorepo'));
  expect(place.json('shop/package.json').workspaces).toEqual(['apps/*', 'libs/*']);
  const duration = place.json('shop/libs/duration/package.json').name;
  expect(Object.keys(place.json('shop/apps/cli/package.json').dependencies)).toEqual([duration]);
});

test('slots: --add names the slots, and the tagged snippet is checked', async () => {
  const place = await initialized();
  await runBlock(place, blockIn('docs/slots.md', 'checkride init --add'));
  expect(Object.keys(place.json(CONFIG).checks)).toEqual(expect.arrayContaining(['dupes', 'prose', 'security']));

  const documented = library({
    'package.json': { ...PACKAGE, name: 'my-library' },
    'README.md': blockIn('docs/slots.md', 'snippet: check'),
  }).link(['typescript']);
  await expectRed(documented, 'snippets', 'parseDuration');
  await expectGreen(documented.write({ 'src/index.ts': 'export const parseDuration = 1;\n' }), 'snippets');
});

test('templates: the example is as shown, and applies from a directory and from a tag', async () => {
  const place = project();
  const template = new Project(place.path('../team-template'));
  fs.cpSync(path.join(REPO_ROOT, 'templates/example'), template.dir, { recursive: true });
  const files = blockIn('docs/templates.md', 'CODEOWNERS').replace('files/\n', '').replaceAll(/^ +/gm, 'files/');
  expect(files.trim().split('\n')).toEqual(globbySync('**', { cwd: template.dir, dot: true }).toSorted());
  expect(JSON.parse(blockIn('docs/templates.md', '"questions"'))).toEqual(template.json('checkride-template.json'));

  template.commit().git('tag', 'v1.2.0');
  const script = blockIn('docs/templates.md', '--template');
  await runBlock(place, script.replace(/https:[^#]+/, pathToFileURL(template.dir).href));
  expect(place.read('api/.github/CODEOWNERS')).toBe('* @acme/payments\n');
  expect(place.json('web/.checkride/manifest.json').template.ref).toBe('v1.2.0');
});

test('upgrade: a conflict looks as shown', async () => {
  const place = await initialized();
  const pin = `"oxlint": "${place.json('package.json').devDependencies.oxlint}"`;
  age(place, { 'package.json': (text) => text.replace(pin, '"oxlint": "1.0.0"') });
  expectExit(await replaceIn(place, 'package.json', '"1.0.0"', '"1.98.0"').commit().cli(['upgrade']), 1);
  expect(place.read('package.json')).toContain(
    blockIn('docs/upgrade.md', '<<<<<<<').replace('"oxlint": "1.100.0"', pin),
  );
});
