import { expect, test } from 'vitest';

import { projectWith, ran, sh } from '../support/checks.ts';
import { expectExit } from '../support/exit.ts';
import { type Files, type Project, project, tempDir } from '../support/project.ts';

const CONFIG = 'checkride.config.json';
const TS = { 'package.json': {}, 'src/a.ts': '', 'README.md': '# A\n' };
const PYTHON = { 'pyproject.toml': '', 'app.py': '' };

/** A source file of each project that `unclaimed` calls unread. */
async function unreadIn(place: Project) {
  const { exitCode } = await place.cli(['--only', 'unclaimed']);
  const { findings = [] } = place.has('.check/unclaimed.json') ? place.json('.check/unclaimed.json') : {};
  expect(exitCode).toBe(findings.length > 0 ? 1 : 0);
  return findings.filter(({ message }) => message.startsWith('No check reads')).map(({ file }) => file);
}

test.for<[string, object, Files, string[]]>([
  ['only checks of prose', { spell: sh('true'), words: sh('true', { slot: 'docs' }) }, TS, ['src/a.ts']],
  ['a check on request', { lint: { use: 'oxlint', onRequest: true } }, TS, ['src/a.ts']],
  ['a skipped check', { own: sh('true', { detect: ['absent'] }) }, TS, ['src/a.ts']],
  ['a tool of another language', { lint: 'oxlint' }, { ...TS, ...PYTHON }, ['app.py']],
  ['no manifest', {}, { 'app.py': '', 'run.sh': '' }, ['app.py']],
  ['only shell scripts', { lint: false }, { 'run.sh': '' }, ['run.sh']],
  ['a tool, beside shell scripts', { lint: 'oxlint' }, { ...TS, 'run.sh': '' }, []],
  ['a manifest and shell scripts', {}, { 'package.json': {}, 'run.sh': '' }, []],
  ['a custom check', { own: sh('true') }, TS, []],
  ['a script', {}, { ...TS, 'package.json': { scripts: { test: 'mocha' } } }, []],
  ['a need on request', { own: sh('true', { onRequest: true }), links: { needs: ['own'] } }, TS, []],
  ['only samples and configs', {}, { 'package.json': {}, 'examples/a.ts': '', 'a.config.js': '', '.b.js': '' }, []],
  ['unclaimed turned off', { unclaimed: false }, TS, []],
])('a project with %s', async ([, checks, files, unread]) => {
  expect(await unreadIn(projectWith(checks, files))).toEqual(unread);
});

test('each outermost target is a project, read from inside it or from above', async () => {
  const files = { 'api/a.py': '', 'api/ui/a.ts': '', 'web/a.ts': '', 'web/lib/a.ts': '', 'run.sh': '' };
  const unreadWith = (checks: Record<string, object>, config: object = {}) => {
    const targets = {
      api: { lang: 'python', root: 'api' },
      ui: { lang: 'ts', root: 'api/ui', checks: checks.ui },
      web: { lang: 'ts', root: 'web' },
      lib: { lang: 'ts', root: 'web/lib', checks: checks.lib },
      shell: { lang: 'bash' },
    };
    return unreadIn(projectWith(checks.root ?? {}, files, { targets, ...config }));
  };
  expect(await unreadWith({})).toEqual(['api/a.py', 'api/ui/a.ts', 'web/a.ts']);
  expect(await unreadWith({ ui: { own: sh('true') }, lib: { lint: 'oxlint' } })).toEqual(['api/a.py']);
  expect(await unreadWith({ root: { own: sh('true', { cwd: 'api' }) } })).toEqual(['web/a.ts']);
  expect(await unreadWith({ root: { own: sh('true') } })).toEqual([]);
  expect(await unreadWith({}, { unclaimed: { ignore: ['api'] } })).toEqual(['web/a.ts']);
});

test('a stored pass does not hide that the last check is gone', async () => {
  const targets = { app: { lang: 'python' } };
  const place = projectWith({ own: sh('true', { detect: ['.marker'] }) }, PYTHON, { targets }).commit();
  place.write({ '.git/info/exclude': '.marker\n', '.marker': '' });
  expect([await unreadIn(place), await unreadIn(place), ran(place)]).toEqual([[], [], ['unclaimed (cached)']]);
  expect(await unreadIn(place.remove('.marker'))).toEqual(['app.py']);
});

test('--static-only does not count the checks that it skips as absent, and --discover finds unread projects', async () => {
  const review = (place: Project, flags: string[]) => place.commit().cli(['--out', tempDir(), ...flags]);
  expectExit(await review(projectWith({ own: sh('true') }, TS), ['--static-only']), 0);
  expectExit(await review(project(TS), ['--static-only']), 1);
  const { stderr } = await review(project({ 'api/pyproject.toml': '', 'api/a.py': '' }), ['--discover']);
  expect(stderr).toContain('No check reads the python code in api. Add one to "targets.api.checks"');
});

test('init --baseline exits 1 and says what to add, and then ends green', async () => {
  const place = project(TS).commit();
  const { exitCode, stderr } = await place.cli(['init', '--baseline', '--yes']);
  expect(exitCode).toBe(1);
  expect(stderr).toContain(`Add one to "checks" in ${CONFIG}, such as "lint": "oxlint" or "test": { "command": "…" }`);
  expect(stderr).toContain('unclaimed: some code has no check.');
  place.write({ [CONFIG]: { checks: { test: sh('true') } } });
  expectExit(await place.cli(['init', '--baseline', '--yes']), 0);
});
