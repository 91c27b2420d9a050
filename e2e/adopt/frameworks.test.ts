import { describe, expect, test } from 'vitest';

import { VERSION } from '../../src/model/build.ts';
import { repoWith } from '../../test/support/adopt.ts';
import { ran } from '../../test/support/checks.ts';
import { expectExit } from '../../test/support/exit.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { type Files, type Project, tempDir } from '../../test/support/project.ts';
import { expectDebtIsHeld } from '../support/debt.ts';
import { npmTools } from '../support/provision.ts';

type Packages = Record<string, string>;

const typescript = '6.0.3';
const VUE = { 'vue-tsc': '3.4.5', vue: '3.5.49', typescript };
const SVELTE = { 'svelte-check': '4.8.2', svelte: '5.65.0', typescript };
const KIT = { '@sveltejs/kit': '2.70.4', '@sveltejs/vite-plugin-svelte': '7.4.0', vite: '8.4.6', ...SVELTE };
const ASTRO = { astro: '7.5.8', '@astrojs/check': '0.9.12', typescript };
const NUXT = { nuxt: '4.7.1', ...VUE };

const compilerOptions = { strict: true, module: 'preserve', moduleResolution: 'bundler', skipLibCheck: true };
const [FINE, WRONG, UNPARSED] = ['const n: number = 1;', "const n: number = 'a';", 'const n = ;'];

const vue = (code: string, template = '<p>{{ n }}</p>') =>
  `<script setup lang="ts">\n${code}\n</script>\n<template>${template}</template>\n`;
const svelte = (code: string, markup = '<p>{n}</p>') => `<script lang="ts">\n${code}\n</script>\n${markup}\n`;
const astro = (code: string) => `---\n${code}\n---\n<p>{n}</p>\n`;

async function app(packages: Packages, typecheck: string, files: Files, without?: string) {
  const { [without ?? '']: _, ...declared } = packages;
  const manifest = { type: 'module', devDependencies: { checkride: VERSION, ...declared } };
  const all = { '.gitignore': 'node_modules\n.check\n.svelte-kit\n.astro\n.nuxt\n', ...files };
  return repoWith({ typecheck }, all, manifest)
    .link(Object.keys(declared), await npmTools(packages))
    .commit();
}

async function expectTypes(repo: Project, exitCode: number, text = '') {
  expect(expectExit(await repo.cli(['--only', 'types']), exitCode)).toContain(text);
}

/** The first run may add a directory to node_modules, and is then not stored. */
async function expectCachedAndUntouched(repo: Project) {
  for (let run = 0; run < 3; run += 1) await expectTypes(repo, 0);
  expect(ran(repo)).toEqual(['types (cached)']);
  expect(repo.git('status', '--porcelain')).toBe('');
}

const withArgs = (use: string, ...args: string[]) => ({
  'checkride.config.json': { checks: { types: { use, args } } },
});

describe('vue-tsc', () => {
  const project = { compilerOptions: { ...compilerOptions, lib: ['es2022'], composite: true }, include: ['src'] };
  const solution = {
    'tsconfig.json': { files: [], references: [{ path: './tsconfig.app.json' }] },
    'tsconfig.app.json': project,
  };

  test('a build sees the components, emits nothing, and refuses a template that does not parse', async () => {
    const repo = await app(VUE, 'vue-tsc --build', {
      ...solution,
      'src/A.vue': vue(FINE),
      'other/B.vue': vue('', '<p>'),
    });
    await expectCachedAndUntouched(repo);
    await expectTypes(repo.write({ 'src/A.vue': vue(FINE, '{{ n.length }}') }), 1, 'src/A.vue:4:16 TS2339');
    await expectTypes(repo.write({ 'src/A.vue': vue(FINE, '<p>{{ n </p>') }), 1, 'src/A.vue:4 does not parse');
  });

  test.runIf(IS_LONG_RUN)('a build sees a component of another extension', async () => {
    const tsconfig = { ...project, vueCompilerOptions: { extensions: ['.vue', '.page'] } };
    const files = { ...solution, 'tsconfig.app.json': tsconfig, 'src/A.vue': vue(FINE), 'src/B.page': vue(WRONG) };
    await expectTypes(await app(VUE, '', files), 1, 'src/B.page:2:7');
  });

  test.runIf(IS_LONG_RUN).each([
    ['vue-tsc --build', VUE, solution, 'tsconfig.app.json'],
    ['vue-tsc', { ...VUE, 'vue-tsc': '2.2.12', typescript: '5.9.3' }, { 'tsconfig.json': project }, 'tsconfig.json'],
  ])('"%s" holds old debt', async (script, packages, configs, tsconfig) => {
    await expectDebtIsHeld(await app(packages, script, { ...configs, 'src/A.vue': vue(WRONG) }), {
      check: 'types',
      tool: 'vue-tsc',
      added: { 'src/B.vue': vue(FINE, '{{ missing }}') },
      reported: 'src/B.vue:4:14',
      fixed: { 'src/A.vue': vue(FINE) },
      broken: [{ [tsconfig]: '{' }, { [tsconfig]: { include: ['none'] } }, { 'src/B.vue': vue(UNPARSED) }],
    });
  });
});

describe.runIf(IS_LONG_RUN)('svelte-check', () => {
  const kit = {
    'svelte.config.js': 'export default {};\n',
    'tsconfig.json': { extends: './.svelte-kit/tsconfig.json', compilerOptions: { strict: true, skipLibCheck: true } },
    'src/app.html': '%sveltekit.head%<div>%sveltekit.body%</div>\n',
  };
  const script = 'svelte-kit sync && svelte-check --tsconfig ./tsconfig.json';
  const load = (name: string) =>
    `import type { PageLoad } from './$types';\nexport const load: PageLoad = ({ params }) => ({ id: params.${name} });\n`;

  test('holds old debt, from a fresh clone', async () => {
    const files = { ...kit, 'src/routes/+page.svelte': svelte(WRONG), 'src/routes/[id]/+page.ts': load('id') };
    const repo = await app(KIT, script, files);
    await expectDebtIsHeld(repo, {
      check: 'types',
      tool: 'svelte-check',
      added: { 'src/B.svelte': svelte(FINE, '{n.length}') },
      reported: 'src/B.svelte:4:4',
      fixed: { 'src/routes/+page.svelte': svelte(FINE) },
      broken: [
        { 'svelte.config.js': 'throw new Error("broken");\n' },
        { 'tsconfig.json': { extends: './missing.json' } },
        { 'tsconfig.json': { files: [], references: [{ path: './src' }] } },
        { 'src/routes/+page.svelte': svelte(WRONG, '<div></span>') },
      ],
    });
    expect(repo.read('.check/types.stdout.txt')).not.toContain('$types');
  });

  test('generates the types of a new route, and only where it may', async () => {
    const repo = await app(KIT, script, { ...kit, 'src/routes/+page.svelte': svelte(FINE) });
    expect(expectExit(await repo.cli(['--only', 'types', '--out', tempDir()]), 1)).toContain("a reviewer's run");
    expect(repo.has('.svelte-kit')).toBe(false);
    await expectCachedAndUntouched(repo);
    await expectTypes(repo.write({ 'src/routes/[id]/+page.ts': load('id') }), 0);
    await expectTypes(repo.write({ 'src/routes/[id]/+page.ts': load('slug') }), 1, "'slug' does not exist");
    await expectTypes(repo.remove('.svelte-kit').write({ '.gitignore': 'node_modules\n' }), 1, 'git does not ignore');
  });

  test('a git-ignored .env, from which types are generated, is in the key', async () => {
    const files = { ...kit, 'src/key.ts': "export { KEY } from '$env/static/private';\n", '.env': 'KEY=1\n' };
    const repo = await app(KIT, script, { ...files, 'src/A.svelte': '', '.gitignore': 'node_modules\n.*\n' });
    await expectCachedAndUntouched(repo);
    await expectTypes(repo.write({ '.env': 'OTHER=1\n' }), 1, "no exported member 'KEY'");
  });

  test("warnings fail only under its flags, in a project like Vite's starter", async () => {
    const repo = await app(KIT, '', {
      'tsconfig.json': { files: [], references: [{ path: './tsconfig.app.json' }] },
      'tsconfig.app.json': { compilerOptions, include: ['src'] },
      'src/A.svelte': '<img src="a.png">\n',
    });
    await expectTypes(repo, 0, '1 warning');
    for (const flags of [
      ['--fail-on-warnings', '--threshold', 'error'],
      ['--compiler-warnings', 'a11y_missing_attribute:error'],
    ]) {
      repo.write(withArgs('svelte-check', '--tsconfig', 'tsconfig.app.json', ...flags));
      await expectTypes(repo, 1, 'src/A.svelte:1:1 a11y_missing_attribute');
      expect(repo.check('types').reason).toBeUndefined();
    }
  });
});

describe.runIf(IS_LONG_RUN)('astro check', () => {
  const site = {
    'astro.config.mjs': 'export default {};\n',
    'tsconfig.json': { extends: 'astro/tsconfigs/strict', include: ['.astro/types.d.ts', 'src'] },
    'src/pages/index.astro': astro(FINE),
  };

  test('holds old debt, from a fresh clone', async () => {
    await expectDebtIsHeld(await app(ASTRO, 'astro check', { ...site, 'src/pages/index.astro': astro(WRONG) }), {
      check: 'types',
      tool: 'astro',
      added: { 'src/pages/b.astro': astro('') },
      reported: 'src/pages/b.astro:4:5',
      fixed: { 'src/pages/index.astro': astro(FINE) },
      broken: [
        { 'astro.config.mjs': 'throw new Error("broken");\n' },
        { 'tsconfig.json': '{' },
        { 'tsconfig.json': { extends: './missing.json' } },
        { 'tsconfig.json': { include: ['none'] } },
        { 'src/pages/index.astro': astro(UNPARSED) },
      ],
    });
  });

  test('a hint fails only under its flag', async () => {
    const repo = await app(ASTRO, '', { ...site, 'src/pages/index.astro': astro(`${FINE}\nconst unused = 1;`) });
    await expectCachedAndUntouched(repo);
    await expectTypes(repo.write(withArgs('astro', '--minimumFailingSeverity', 'warning')), 0);
    await expectTypes(repo.write(withArgs('astro', '--minimumFailingSeverity', 'hint')), 1, 'index.astro:3:7 TS6133');
    expect(repo.check('types').reason).toBeUndefined();
  });

  test('without @astrojs/check it installs nothing', async () => {
    const repo = await app(ASTRO, '', { ...site, ...withArgs('astro', '--yes') }, '@astrojs/check');
    await expectTypes(repo, 1, '@astrojs/check');
    expect([repo.check('types').reason_code, repo.git('status', '--porcelain')]).toEqual(['not-installed', '']);
  });
});

describe.runIf(IS_LONG_RUN)('nuxt typecheck', () => {
  const references = ['app', 'server', 'shared', 'node'].map((name) => ({ path: `./.nuxt/tsconfig.${name}.json` }));
  const site = {
    'nuxt.config.ts': "console.log('Loading');\nexport default defineNuxtConfig({ srcDir: 'app' });\n",
    'tsconfig.json': { files: [], references },
    'app/app.vue': vue('const n = ref(1);'),
  };

  test('holds old debt, from a fresh clone', async () => {
    await expectDebtIsHeld(await app(NUXT, 'nuxi typecheck', { ...site, 'app/components/A.vue': vue(WRONG) }), {
      check: 'types',
      tool: 'nuxt',
      added: { 'app/components/B.vue': vue(FINE, '{{ missing }}') },
      reported: 'app/components/B.vue:4:14',
      fixed: { 'app/components/A.vue': vue(FINE) },
      broken: [
        { 'nuxt.config.ts': 'throw new Error("broken");\n' },
        { 'app/components/A.vue': vue(UNPARSED) },
        { 'app/components/A.vue': vue(WRONG, '<p>') },
      ],
    });
  });

  test.each([
    ['nuxt', {}],
    ['vue-tsc', withArgs('vue-tsc', '--build')],
  ])('%s sees a new auto-import, and is cached', async (tool, config) => {
    const repo = await app(NUXT, '', { ...site, ...config });
    await expectCachedAndUntouched(repo);
    expect(repo.check('types').adapter).toBe(tool);
    repo.write({ 'app/utils/one.ts': 'export const one = 1;\n', 'app/app.vue': vue('const n: string = one;') });
    await expectTypes(repo, 1, 'app/app.vue:2:7 TS2322');
  });

  test('names the files of an application in another directory', async () => {
    const files = Object.entries({ ...site, 'app/app.vue': vue(WRONG) }).map(([file, text]) => [`demo/${file}`, text]);
    const repo = await app(NUXT, '', { ...Object.fromEntries(files), ...withArgs('nuxt', 'demo') });
    await expectTypes(repo, 1, 'demo/app/app.vue:2:7');
  });

  test('without vue-tsc it installs nothing', async () => {
    const repo = await app(NUXT, '', site, 'vue-tsc');
    await expectTypes(repo, 1, 'vue-tsc is not installed');
    expect([repo.has('.nuxt'), repo.git('status', '--porcelain')]).toEqual([false, '']);
  });
});
