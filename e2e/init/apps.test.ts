import fs from 'node:fs';

import { execa } from 'execa';
import { afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';

import { replaceIn } from '../../test/support/aged-project.ts';
import { executed } from '../../test/support/checks.ts';
import { expectExit } from '../../test/support/exit.ts';
import { guardLines } from '../../test/support/guard.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { cleanEnv, type Files, type Project, tempDir } from '../../test/support/project.ts';
import { generatedProject } from '../support/generated.ts';
import { mustRun } from '../support/provision.ts';
import { PRODUCT } from './product.ts';

const CHECKRIDE = 'node_modules/.bin/checkride';
const FAILING_TEST = "import { expect, it } from 'vitest';\n\nit('adds', () => {\n  expect(1 + 1).toBe(3);\n});\n";

const REACT_BUGS = `import { useEffect, useState } from 'react';

export function List({ items }: { items: string[] }) {
  if (items.length > 0) useState(0);
  useEffect(() => {
    document.title = items.join();
  }, []);
  return <ul>{items.map((item) => <li><img src={item} /></li>)}</ul>;
}
`;

/** A file in a package, and the slot that must name it. */
const FAULTS: [slot: string, file: string, text: string][] = [
  ['types', 'src/type-fault.ts', "export const count: number = 'one';\n"],
  ['format', 'src/format-fault.ts', 'export const  one = 1\n'],
  ['lint', 'src/lint-fault.ts', 'export function start(): void {\n  Promise.resolve(1);\n}\n'],
  ['struct', 'src/struct-fault.ts', 'export default 1;\n'],
  ['dead', 'src/dead-fault.ts', 'export const unused = 1;\n'],
  ['test', 'src/__tests__/fault.test.ts', FAILING_TEST],
  ['docs', 'docs-fault.md', '# Title\n\n### Too deep\n'],
  ['links', 'links-fault.md', '# Title\n\n[Gone](gone.md)\n'],
  ['spell', 'src/spell-fault.ts', `// We ${['rec', 'ieve'].join('')} it.\n`],
];

/** Starts a server, and gives the address that it prints. */
async function serve(project: Project, cwd: string, command: string[]) {
  const env = cleanEnv({ ...project.env, PORT: '0', NO_COLOR: '1' });
  const server = execa(command[0], command.slice(1), { cwd: project.path(cwd), env, extendEnv: false, reject: false });
  onTestFinished(() => void server.kill());
  const url = await new Promise<string>((resolve, reject) => {
    server.stdout.on('data', (text) =>
      String(text)
        .match(/http:\S+/)
        ?.forEach(resolve),
    );
    void server.then(({ stderr }) => reject(new Error(stderr)));
  });
  return { server, url };
}

describe('a monorepo with a library, an API and a web app', () => {
  let project: Project;
  const check = (...args: string[]) => project.run([CHECKRIDE, '--strict', ...args]);
  const findings = async (slot: string, files: Files) => {
    project.write(files);
    const stderr = expectExit(await check('--only', slot, '--sarif', '.check/all.sarif'), 1);
    return stderr + project.read('.check/all.sarif');
  };

  beforeAll(async () => {
    project = await generatedProject('monorepo', { flags: ['--kind', 'api'] });
    await mustRun(project, [CHECKRIDE, 'generate', 'app', 'web', '--kind', 'web']);
    await mustRun(project, ['pnpm', 'install']);
    project.commit();
  });
  afterEach(() => {
    project.git('reset', '--hard');
    project.git('clean', '--force', '--force', '-d');
  });

  it('is green, builds, and its API answers until it is told to stop', async () => {
    expectExit(await check(), 0);
    await mustRun(project, ['pnpm', 'build']);
    expectExit(await check(), 0);
    // A library's first dist changes what its exports can resolve to.
    expect(executed(project), 'after the first build').toEqual(['types', 'lint', 'dead', 'test']);
    await mustRun(project, ['pnpm', 'build']);
    expectExit(await check(), 0);
    expect(executed(project), 'after the second').toEqual([]);
    const { server, url } = await serve(project, 'apps/api', [process.execPath, 'dist/main.js']);
    const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"minutes":90}' };
    expect(await (await fetch(`${url}/timers`, request)).json()).toEqual({ seconds: 5400, label: '1h30m' });
    server.kill('SIGTERM');
    expect((await server).exitCode).toBe(0);
    expect(project.git('status', '--porcelain')).toBe('');
  });

  it.runIf(IS_LONG_RUN)('has a built page that renders in Chromium', async () => {
    await mustRun(project, ['pnpm', 'build']);
    const preview = ['node_modules/vite/bin/vite.js', 'preview', '--host', '127.0.0.1', '--port', '0'];
    const { url } = await serve(project, 'apps/web', [process.execPath, ...preview]);
    const flags = ['--headless', '--disable-gpu', '--no-first-run', `--user-data-dir=${tempDir('browser')}`];
    const offline = ['quic', 'background-networking', 'component-update', 'sync'].map((name) => `--disable-${name}`);
    const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
    const { stdout } = await mustRun(project, ['chromium', ...flags, ...offline, ...asRoot, '--dump-dom', url]);
    expect(stdout).toContain('<output>45 minutes</output>');
  });

  it.each(FAULTS)('is red on a %s fault in each app', async (slot, file, text) => {
    const files = ['api', 'web'].map((app) => `apps/${app}/${file}`);
    const output = await findings(slot, Object.fromEntries(files.map((name) => [name, text])));
    for (const name of files) expect(output).toContain(name);
  });

  it('is red on the usual bugs of React', async () => {
    const output = await findings('lint', { 'apps/web/src/list.tsx': REACT_BUGS });
    for (const rule of ['rules-of-hooks', 'exhaustive-deps', 'jsx-key', 'alt-text']) expect(output).toContain(rule);
  });

  it('checks the types of every file, each under the tsconfig of its own package', async () => {
    const undefinedName = 'export const value = missing;\n';
    const names = ['scripts/x.mjs', '.github/x.ts', 'apps/web/tools/x.ts', 'lib/twin.ts', 'lib/twin.tsx'];
    const output = await findings('types', {
      ...Object.fromEntries(names.map((name) => [name, undefinedName])),
      'apps/api/src/page.ts': 'export const { title } = document;\n',
      'apps/web/src/page.ts': 'export const { title } = document;\n',
    });
    for (const name of [...names, 'apps/api/src/page.ts']) expect(output).toContain(name);
    expect(output).not.toContain('apps/web/src/page.ts');
  });

  it('is red on a test that the runner would not find', async () => {
    const file = 'libs/duration/src/__tests__/format.ts';
    expect(await findings('struct', { [file]: FAILING_TEST })).toContain(`${file}:3:1 test-name`);
  });

  it('counts untested code in any folder', async () => {
    const functions = 'abcdefgh'.split('').map((name) => `export function ${name}(): number {\n  return 1;\n}\n`);
    expect(await findings('test', { 'lib/extra.ts': functions.join('') })).toMatch(
      /Coverage for functions .* does not meet/,
    );
  });

  it('is red on an import that the build would refuse', async () => {
    replaceIn(project, 'apps/api/src/main.ts', /^/, "import '../outside.ts';\n");
    expect(await findings('dead', { 'apps/api/outside.ts': 'process.title = "api";\n' })).toContain('boundary');
  });

  it('is green beside a worktree, a virtual environment, local secrets and a name that is not UTF-8', async () => {
    project.git('worktree', 'add', '--detach', '.claude/worktrees/w');
    project.write({ '.venv/.gitignore': '*\n', '.venv/notes.md': '### Deep\n# Up', '.env.production.local': 'A=1\n' });
    fs.writeFileSync(
      Buffer.concat([Buffer.from(project.path('caf')), Buffer.from([0xe9]), Buffer.from('.txt')]),
      'Fine\n',
    );
    expectExit(await check(), 0);
    expect(project.git('status', '--porcelain')).not.toContain('.env');
  });

  it('takes a small product with no edit of a config', async () => {
    await mustRun(project, [CHECKRIDE, 'generate', 'lib', 'schema']);
    await mustRun(project, [
      'pnpm',
      '--filter',
      '@demo/schema',
      'add',
      `zod@${project.json('apps/api/package.json').dependencies.zod}`,
    ]);
    await mustRun(project, ['pnpm', '--filter', './apps/*', 'add', '@demo/schema@workspace:*']);
    project.write(PRODUCT);
    replaceIn(project, 'apps/api/src/app/index.ts', /^/, "import { orders } from '../orders/index.ts';\n");
    replaceIn(project, 'apps/api/src/app/index.ts', /return app;/, "return app.route('/orders', orders());");
    replaceIn(project, 'apps/web/src/app/index.tsx', /^/, "import { Form } from '../form/index.tsx';\n");
    replaceIn(project, 'apps/web/src/app/index.tsx', /<Timer \/>/, '<Timer /><Form />');
    await mustRun(project, [CHECKRIDE, 'fix', '--only', 'format']);
    expectExit(await check(), 0);
    await mustRun(project, ['pnpm', 'build']);
  });

  it.each(['api', 'web'])('needs only an install after apps/%s is deleted', async (app) => {
    project.remove('libs/schema').remove(`apps/${app}`);
    await mustRun(project, ['pnpm', 'install']);
    expectExit(await check(), 0);
    expect(await guardLines(project)).toEqual([]);
    expect(project.read('package.json')).not.toContain(`apps/${app}`);
  });
});

it('a library ships no file of a deleted module, and may import JSON', async () => {
  const project = await generatedProject('flat', { flags: ['--add', 'library', '--no-starter'] });
  project.write({ 'src/defaults.json': '{ "limit": 1 }\n', 'src/old/index.ts': 'export const old = 1;\n' });
  replaceIn(
    project,
    'src/index.ts',
    /$/,
    "\nexport { default as defaults } from './defaults.json' with { type: 'json' };\n",
  );
  await mustRun(project, ['pnpm', 'build']);
  expect(project.has('dist/old/index.js')).toBe(true);

  project.remove('src/old');
  const { stdout } = await mustRun(project, ['npm', 'pack', '--dry-run', '--json']);
  expect(stdout).toContain('dist/defaults.json');
  expect(stdout).not.toContain('dist/old');
  expectExit(await project.run([CHECKRIDE, '--strict']), 0);
  for (const slot of ['build', 'publint', 'attw', 'pack', 'smoke']) expect(project.check(slot).exit_code, slot).toBe(0);
});

const VARIANTS = ['flat', 'monorepo', 'hybrid'].flatMap((shape) =>
  ['cli', 'api', 'web'].flatMap((kind) => ['--starter', '--no-starter'].map((starter) => [shape, kind, starter])),
);
const USUAL_VARIANTS = new Set(['flat web --starter', 'hybrid api --no-starter']);

it.each(VARIANTS.filter((variant) => IS_LONG_RUN || USUAL_VARIANTS.has(variant.join(' '))))(
  'a %s project of the kind %s, with %s, is green and builds',
  async (shape, kind, starter) => {
    // A long name makes lines that a formatter breaks.
    const flags = [
      '--kind',
      kind,
      starter,
      '--name',
      'long-'.repeat(17).slice(0, -1),
      '--add',
      'git-hook,dependency-updates,editor',
    ];
    const project = await generatedProject(shape, { flags });
    expectExit(await project.run([CHECKRIDE, '--strict']), 0);
    await mustRun(project, ['pnpm', 'build']);
    expect(project.git('status', '--porcelain')).toBe('');
    project.remove('node_modules');
  },
);
