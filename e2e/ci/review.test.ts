import fs from 'node:fs';
import path from 'node:path';

import { expect, test } from 'vitest';

import { findingsIn, OXLINT_CONFIG, statusesIn, summaryIn, toolsOnPath, watchWrites } from '../../test/support/ci.ts';
import { blockIn } from '../../test/support/docs.ts';
import { guardLines } from '../../test/support/guard.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { Project, project, tempDir } from '../../test/support/project.ts';
import { alternates } from '../adopt/tools.ts';
import { generatedProject } from '../support/generated.ts';
import { generatedMiseProject } from '../support/languages.ts';
import { miseTools } from '../support/mise.ts';
import { npmTools, packedProduct } from '../support/provision.ts';

const PINS = {
  go: '1.26.3',
  ruff: '0.16.9',
  shellcheck: '0.11.0',
  shfmt: '3.13.1',
  terraform: '1.15.5',
  typos: '1.47.0',
};
const pinsFile = (pins: object) =>
  `[tools]\n${Object.entries(pins)
    .map(([name, version]) => `${name} = "${version}"\n`)
    .join('')}`;
const filesWithFindings = (runDir: string, root: string) =>
  Object.fromEntries(
    Object.entries(findingsIn(runDir, root)).flatMap(([name, found]) =>
      found?.length ? [[name, [...new Set(found.map(({ file }) => file))].join()]] : [],
    ),
  );

test("the manual's two passes review an uninstalled mixed repository, and the first starts nothing of it", async (t) => {
  const [{ env, bins }, { checkride, packageDir }] = await Promise.all([miseTools(t, PINS), packedProduct()]);
  const markers = tempDir('markers');
  const mark = (name: string) => `touch ${markers}/${name}`;
  const plugin = (name: string) => `require('node:fs').writeFileSync('${markers}/${name}', '');\n`;
  const programs = ['oxlint', 'ruff', 'shellcheck', 'typos', 'gofmt', 'terraform', 'mise', 'git', 'node'];
  const repo = project({
    'checkride.config.json': { checks: { own: { command: './scripts/own.sh' } } },
    'mise.toml': `[tools]\ntypos = "path:./bin"\n[env]\nA = "{{ exec(command='${mark('mise-env')}') }}"\n[hooks]\nenter = "${mark('mise-hook')}"\n`,
    'scripts/own.sh': `#!/bin/sh\n${mark('custom')}\necho $1\n`,
    ...Object.fromEntries(programs.map((name) => [`bin/${name}`, `#!/bin/sh\n/usr/bin/${mark(`bin-${name}`)}\n`])),
    'web/package.json': {
      name: 'web',
      scripts: { test: mark('script'), postinstall: mark('install') },
      devDependencies: { oxlint: '1' },
    },
    'web/.oxlintrc.json': OXLINT_CONFIG,
    'web/a.js': 'debugger;\n',
    'web/node_modules/.bin/oxlint': `#!/bin/sh\n${mark('local-oxlint')}\n`,
    'svc/go.mod': 'module example.com/svc\n\ngo 1.26\n',
    'svc/a.go': 'package svc\nvar  A = 1\n',
    'api/pyproject.toml': '[project]\nname = "api"\nversion = "1"\n[tool.ruff]\n',
    'api/a.py': 'import  os\n',
    'api/.venv/bin/ruff': `#!/bin/sh\n${mark('venv-ruff')}\n`,
    'infra/main.tf': 'locals {\na   = 1\n}\n',
    'README.md': '# Mixed\n\nA mispelled [link](gone.md).\n',
    '.markdownlint-cli2.cjs': `${plugin('markdownlint')}module.exports = {};\n`,
  }).commit();
  const review = project({
    'mise.toml': pinsFile(PINS),
    'defaults.json': { checks: { spell: 'typos' }, packs: { bash: { checks: { format: 'shfmt' } } } },
    'read.ts': blockIn('docs/reviewers.md', 'findingsFor'),
  });
  fs.symlinkSync(path.dirname(packageDir), review.path('node_modules'));
  const searchPath = [path.dirname(checkride), toolsOnPath('oxlint', 'markdownlint-cli2'), env.PATH];
  repo.env = { ...env, REVIEW: review.dir, PATH: [...searchPath, repo.path('bin')].join(path.delimiter) };
  const first = blockIn('docs/reviewers.md', '$REVIEW/static');
  const second = blockIn('docs/reviewers.md', '$REVIEW/full');
  const writes = watchWrites(repo.dir);

  const preview = await repo.run(['sh', '-c', first.replace('checkride', 'checkride doctor').replace(' --strict', '')]);
  expect(preview.stderr).toMatch(/svc:types .*static-only: go-build isn't a static check/);
  const pass = await repo.run(['sh', '-c', first]);
  expect(pass.exitCode, pass.stderr).toBe(1);
  expect(fs.readdirSync(markers)).toEqual([]);
  expect(writes()).toEqual([]);
  expect(filesWithFindings(review.path('static'), repo.dir), pass.stderr).toMatchObject({
    'web:lint': 'web/a.js',
    'svc:format': 'svc/a.go',
    'api:lint': 'api/a.py',
    'api:format': 'api/a.py',
    'infra:format': 'infra/main.tf',
    'bash:lint': 'scripts/own.sh',
    unclaimed: '.markdownlint-cli2.cjs',
    links: 'README.md',
    spell: 'README.md',
  });
  expect(statusesIn(review.path('static'))).toMatchObject({
    'bash:format': 'passed',
    'web:test': "static-only: script isn't a static check",
    docs: 'static-only: .markdownlint-cli2.cjs is code',
    own: 'static-only: own is a custom command',
  });
  const pinned = summaryIn(review.path('static')).checks.filter(({ pin_source: source }) => source === 'override');
  expect(pinned.map(({ tool_version: version }) => version)).toEqual(expect.arrayContaining(Object.values(PINS)));
  expect((await review.run(['node', 'read.ts', 'static', repo.dir])).stdout).toContain('api/a.py:1 F401');

  // The sandbox installs the repository, and its own scripts and configs then run.
  repo.remove('mise.toml').remove('web/node_modules').remove('api/.venv');
  new Project(repo.path('web')).link(['oxlint']);
  repo.env.PATH = [...Object.values(bins), ...searchPath].join(path.delimiter);
  expect((await repo.run(['sh', '-c', second.replace('--strict', '--strict --skip svc,api,infra')])).exitCode).toBe(1);
  expect(fs.readdirSync(markers).toSorted()).toEqual(['custom', 'markdownlint', 'script']);
  expect(summaryIn(review.path('full')).checks).toContainEqual(
    expect.objectContaining({ name: 'web:lint', pin_source: 'js-lockfile', ok: false }),
  );
});

test('each plugin that a static-only run refuses is one that its tool would start, and without it the tool runs', async () => {
  const [others, rumdl] = await Promise.all([alternates('current'), npmTools({ rumdl: '0.2.75' })]);
  const markers = tempDir('markers');
  const code = (name: string) =>
    `require('node:fs').writeFileSync('${markers}/${name}', '');\nmodule.exports = { meta: { name: 'p' }, rules: {} };\n`;
  const checks = { lint: 'oxlint', format: 'biome', struct: 'ast-grep', docs: 'rumdl', spell: 'cspell' };
  const cspell = {
    loadDefaultConfiguration: false,
    flagWords: ['wrold'],
    unknownWords: 'report-flagged',
    files: ['*.md'],
  };
  const repo = project({
    'checkride.config.json': {
      checks,
      targets: { app: { lang: 'ts', root: 'app', checks: { docs: 'markdownlint-cli2' } } },
      unclaimed: { ignore: ['**'] },
    },
    '.oxlintrc.json': OXLINT_CONFIG,
    'biome.json': { files: { includes: ['a.js'] } },
    'sgconfig.yml': 'ruleDirs: [rules]\n',
    'rules/a.yml': 'id: a\nlanguage: js\nseverity: error\nrule: { pattern: debugger }\n',
    'cspell.json': cspell,
    'a.js': 'debugger',
    'a.md': '#wrold\n\n```js\na\n```\n',
    'app/a.md': '#wrold\n',
  }).commit();
  repo.env = {
    PATH: [toolsOnPath('oxlint', 'ast-grep', 'cspell', 'markdownlint-cli2'), `${others}/.bin`, `${rumdl}/.bin`].join(
      path.delimiter,
    ),
  };
  const out = tempDir();
  const writes = watchWrites(repo.dir);
  const { stderr } = await repo.cli(['--static-only', '--out', out]);
  expect(Object.keys(filesWithFindings(out, repo.dir)).toSorted(), stderr).toEqual(
    ['app:docs', ...Object.keys(checks)].toSorted(),
  );
  expect(writes()).toEqual([]);

  repo.write({
    ...Object.fromEntries(['oxlint', 'cspell', 'markdownlint'].map((name) => [`${name}.cjs`, code(name)])),
    '.oxlintrc.json': { jsPlugins: ['./oxlint.cjs'] },
    'cspell.json': { ...cspell, import: ['./cspell.cjs'] },
    'app/.markdownlint-cli2.jsonc': { customRules: ['../markdownlint.cjs'] },
    '.rumdl.toml': `[code-block-tools]\nenabled = true\nlanguages.js.lint = ["own"]\nlanguages.javascript.lint = ["own"]\ntools.own.command = ["touch", "${markers}/rumdl"]\n`,
  });
  const flags = ['--out', out, '--only', 'lint,docs,spell'];
  expect((await repo.cli([...flags, '--static-only', '--strict'])).exitCode).toBe(2);
  expect(fs.readdirSync(markers)).toEqual([]);
  await repo.cli(flags);
  expect(fs.readdirSync(markers).toSorted()).toEqual(['cspell', 'markdownlint', 'oxlint', 'rumdl']);
});

test('a new project passes a review that writes nothing in it, and qa and guard understand it', async () => {
  const [repo, { checkride }] = await Promise.all([generatedProject('flat'), packedProduct()]);
  const out = tempDir();
  const writes = watchWrites(repo.dir);
  const { exitCode, stderr } = await repo.run([checkride, '--strict', '--out', out]);
  expect(exitCode, stderr).toBe(0);
  // fallow's own launcher records in its package, when it can, that it has verified its binary.
  expect(writes().filter((stamp) => !stamp.includes('/@fallow-cli/'))).toEqual([]);
  expect((await repo.run([checkride, 'qa', '--out', out])).stderr).toMatch(/^coverage: 100% covered \(\d+ of \d+\)$/m);

  await repo.cli(['init', '--add', 'format,dupes,health,mutation']);
  expect(await guardLines(repo)).toEqual([]);
  repo.write({ 'vitest.config.ts': repo.read('vitest.config.ts').replace('lines: 90', 'lines: 9') });
  expect(await repo.run([checkride, 'guard'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('lines went from 90 to 9'),
  });
});

/** Runs a command with the working directory mounted read-only, which holds for root too. */
const READ_ONLY = [
  'unshare',
  '-rm',
  'sh',
  '-ec',
  'mount --bind -o ro "$PWD" "$PWD"; cd "$PWD"; ! touch probe; exec "$@"',
  'sh',
];

// It compiles each project afresh, and needs Linux user namespaces.
test.runIf(IS_LONG_RUN).for(['ts', 'go', 'rust'])(
  'a new %s project passes a review on a read-only mount',
  async (lang, t) => {
    const repo = await (lang === 'ts' ? generatedProject('monorepo') : generatedMiseProject(t, lang, 'workspace'));
    const review = [(await packedProduct()).checkride, '--strict', '--out', tempDir()];
    const { exitCode, stderr } = await repo.run([...READ_ONLY, ...review]);
    expect(exitCode, stderr).toBe(0);
    const writes = watchWrites(repo.dir);
    await repo.run(review);
    expect(writes().filter((stamp) => !stamp.includes('/@fallow-cli/'))).toEqual([]);
  },
);
