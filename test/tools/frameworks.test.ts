import { describe, expect, test } from 'vitest';

import { scopeOf } from '../../src/plan/scope.ts';
import { detectAdapter } from '../../src/plan/detect.ts';
import { adaptersFor } from '../../src/tools/registry.ts';
import { adoptedConfig, repoWith } from '../support/adopt.ts';
import { type Edit, guardEach } from '../support/guard.ts';
import { type Files, project } from '../support/project.ts';

const ADAPTERS = adaptersFor('ts', 'types');

function scopeWith(packages: string[], files: Files) {
  const devDependencies = Object.fromEntries(packages.map((each) => [each.split(' ')[0], each.split(' ')[1] ?? '*']));
  const all = { 'package.json': { devDependencies, workspaces: ['apps/*'] }, 'tsconfig.json': {}, ...files };
  return scopeOf({ root: project(all).dir, targets: [] }, undefined, Object.keys(all).toSorted(), {});
}

describe('detection', () => {
  const member = { 'tsconfig.json': { files: [] }, 'apps/a/package.json': {}, 'apps/a/tsconfig.json': {} };

  test.each<[string, string, string[], Files]>([
    ['tsc', 'Vue alone', ['vue'], { 'A.vue': '' }],
    ['vue-tsc', 'its package', ['vue-tsc'], {}],
    ['svelte-check', 'its package', ['svelte-check'], { 'A.svelte': '' }],
    ['tsc', 'svelte-check with no component', ['svelte-check'], {}],
    ['tsc', "a workspace's top", ['svelte-check'], { ...member, 'apps/a/a.ts': '', 'apps/a/A.svelte': '' }],
    ['astro', 'its checker', ['astro', '@astrojs/check'], { 'astro.config.mjs': '' }],
    ['tsc', 'an integration for Astro', ['astro'], {}],
    ['nuxt', 'an application', ['nuxt ^4.0.0', 'vue-tsc'], { 'nuxt.config.ts': '' }],
    ['vue-tsc', 'a module for Nuxt', ['nuxt', 'vue-tsc'], {}],
    ['tsc', 'Nuxt 2', ['nuxt ^2.17.0'], { 'nuxt.config.js': '' }],
  ])('chooses %s for %s', (tool, _, packages, files) => {
    expect(detectAdapter(ADAPTERS, scopeWith(packages, files))?.adapter.name).toBe(tool);
  });

  test.each<[string[], Files, string[]]>([
    [['@astrojs/check', 'svelte-check'], { 'A.svelte': '' }, ['astro', 'svelte-check']],
    [['nuxt', 'vue-tsc'], { 'nuxt.config.ts': '' }, ['nuxt']],
  ])('with %j, each checker that sees other files runs', (packages, files, tools) => {
    const scope = scopeWith(packages, files);
    expect(ADAPTERS.filter(({ detect }) => detect.beside?.(scope)).map(({ name }) => name)).toEqual(tools);
  });
});

test.each([
  ['vue-tsc --build', { use: 'vue-tsc', args: ['--build', '--noEmit'] }],
  ['vue-tsc --noEmit -p app.json', { use: 'vue-tsc', args: ['-p', 'app.json'] }],
  [
    'svelte-kit sync && svelte-check --output human --fail-on-warnings',
    { use: 'svelte-check', args: ['--fail-on-warnings'] },
  ],
  ['astro sync && astro check --noSync', 'astro'],
  ['nuxt prepare && nuxt typecheck', 'nuxt'],
  ['nuxi typecheck', 'nuxt'],
])('the script "%s" is adopted', async (typecheck, entry) => {
  expect((await adoptedConfig(repoWith({ typecheck }, { 'tsconfig.json': {} }))).checks).toEqual({ types: entry });
});

test('a build after the check in its script is on request', async () => {
  const repo = repoWith({ typecheck: 'astro check && astro build' }, { 'tsconfig.json': {} });
  expect((await adoptedConfig(repo)).checks).toMatchObject({
    types: 'astro',
    build: { args: ['build'], onRequest: true },
  });
});

describe('guard', () => {
  const template = '<template>\n<p>Text</p>\n</template>\n';
  const inVue = (comment: string): Edit => ['A.vue', template, '<p>', `<!-- ${comment} -->\n<p>`];
  const nuxt = (from: string, to: string): Edit => [
    'nuxt.config.ts',
    'export default defineNuxtConfig({ ssr: true, typescript: { strict: true, typeCheck: true } });',
    from,
    to,
  ];
  const svelte = (to: string): Edit => ['svelte.config.js', 'export default { kit: {} };', 'kit: {}', to];
  const tsconfig = { include: ['src/**/*.ts'], vueCompilerOptions: { strictTemplates: true } };

  test('reports each way to check less', async () => {
    const cases: [Edit, string][] = [
      [inVue('@vue-ignore'), '@vue-ignore'],
      [inVue('@vue-expect-error'), '@vue-expect-error'],
      [inVue('@vue-skip'), '@vue-skip'],
      [['A.vue', template, '<template>', '<!-- @strictTemplates false -->\n<template>'], '@strictTemplates false'],
      [['A.vue', '<script>\nlet a;\n</script>\n', 'let', '// @ts-nocheck\nlet'], '@ts-nocheck'],
      [
        ['A.svelte', "<p>It's</p>\n<img>\n", '<img', '<!-- svelte-ignore a11y_missing_attribute (old) -->\n<img'],
        'a11y',
      ],
      [['A.svelte', '<script>\nlet a;\n</script>\n', 'let', '// svelte-ignore non_reactive_update\nlet'], 'reactive'],
      [['A.astro', '---\nlet a;\n---\n', 'let', '// @ts-ignore\nlet'], '@ts-ignore'],
      [['A.astro', '<p>{a}</p>\n', '<p>', '{/* @ts-expect-error */}\n<p>'], '@ts-expect-error'],
      [['tsconfig.json', tsconfig, 'true', 'false'], 'strictTemplates went from true to false'],
      [['tsconfig.json', tsconfig, '"strict', '"skipTemplateCodegen":true,"strict'], 'skipTemplateCodegen'],
      [nuxt('strict: true', 'strict: false'), 'typescript.strict went from true to false'],
      [nuxt('strict', "tsConfig: { exclude: ['../src'] }, strict"), 'exclude now holds "../src"'],
      [svelte('compilerOptions: { warningFilter: () => false }'), 'warningFilter'],
      [svelte('kit: { typescript: { config: (all) => ({ ...all, include: [] }) } }'), 'typescript.config'],
      [
        [
          'vite.config.ts',
          'export default { plugins: [sveltekit({})] };',
          '{})',
          '{ compilerOptions: { warningFilter } })',
        ],
        'warningFilter',
      ],
    ];
    expect(await guardEach(cases.map(([edit]) => edit))).toEqual(
      cases.map(([, text]) => [expect.stringContaining(text)]),
    );
  });

  test('is silent on other settings', async () => {
    const edits = [
      nuxt('ssr: true', "ssr: false, modules: ['a']"),
      nuxt('typeCheck: true', 'typeCheck: false'),
      svelte('kit: { csrf: { checkOrigin: false } }'),
      inVue('@strictTemplates true'),
    ];
    expect(await guardEach(edits)).toEqual(edits.map(() => []));
  });
});
