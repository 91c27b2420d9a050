import { BROKEN_CSS, commonFaults, CSS, indexHtml, pins, testedCode } from './support/javascript.ts';
import { describeParity } from './support/scenario.ts';
import type { Subject } from './support/subject.ts';
import { NPM } from './support/toolchains.ts';

const buildInfo = (name: string) => ({ tsBuildInfoFile: `./node_modules/.tmp/tsconfig.${name}.tsbuildinfo` });

const component = (expression: string) => `<script setup lang="ts">
import { add } from "./add";
</script>

<template>
  <p>{{ ${expression} }}</p>
</template>
`;

const subject: Subject = {
  toolchain: NPM,
  files: {
    '.gitignore': 'node_modules\ndist\n.eslintcache\n*.tsbuildinfo\n',
    'package.json': {
      name: 'counter',
      private: true,
      type: 'module',
      scripts: {
        dev: 'vite',
        build: 'run-p type-check "build-only {@}" --',
        preview: 'vite preview',
        'test:unit': 'vitest',
        'build-only': 'vite build',
        'type-check': 'vue-tsc --build',
        lint: 'run-s lint:*',
        'lint:oxlint': 'oxlint . --fix',
        'lint:eslint': 'eslint . --fix --cache',
        format: 'prettier --write --experimental-cli src/',
      },
      dependencies: pins('vue'),
      devDependencies: {
        ...pins('@types/node', 'eslint', 'oxlint', 'prettier', 'typescript', 'vite', 'vitest', 'vue-tsc'),
        '@vitejs/plugin-vue': '6.1.2',
        '@vue/eslint-config-typescript': '14.9.0',
        '@vue/tsconfig': '0.9.1',
        'eslint-plugin-vue': '10.14.0',
        jiti: '2.6.1',
        'npm-run-all2': '8.0.4',
      },
    },
    'tsconfig.json': { files: [], references: [{ path: './tsconfig.app.json' }, { path: './tsconfig.vitest.json' }] },
    'tsconfig.app.json': {
      extends: '@vue/tsconfig/tsconfig.dom.json',
      include: ['env.d.ts', 'src/**/*', 'src/**/*.vue'],
      exclude: ['src/**/*.test.ts'],
      compilerOptions: buildInfo('app'),
    },
    'tsconfig.vitest.json': {
      extends: './tsconfig.app.json',
      include: ['env.d.ts', 'src/**/*.test.ts'],
      exclude: [],
      compilerOptions: { types: ['node'], ...buildInfo('vitest') },
    },
    'env.d.ts': '/// <reference types="vite/client" />\n',
    '.oxlintrc.json': { plugins: ['eslint', 'typescript', 'vue'], categories: { correctness: 'error' } },
    'eslint.config.ts': `import * as ts from "@vue/eslint-config-typescript";
import vue from "eslint-plugin-vue";

export default ts.defineConfigWithVueTs(
  { ignores: ["dist"] },
  vue.configs["flat/essential"],
  ts.vueTsConfigs.recommended,
);
`,
    'vite.config.ts': `import vue from "@vitejs/plugin-vue";
import { defineConfig } from "vite";

export default defineConfig({ plugins: [vue()] });
`,
    'index.html': indexHtml('/src/main.ts'),
    'src/main.css': CSS,
    'src/main.ts': `import { createApp } from "vue";
import App from "./App.vue";
import "./main.css";

createApp(App).mount("#app");
`,
    'src/App.vue': component('add(1, 2)'),
    ...testedCode('src'),
  },
  commands: {
    type: 'npm run type-check',
    lint: 'npx oxlint . && npx eslint .',
    format: 'npx prettier --check --experimental-cli src/',
    test: 'npm run test:unit',
    build: 'npm run build',
  },
  faults: {
    ...commonFaults('src'),
    type: { files: { 'src/planted-type.vue': component('add(1, 2).length') }, alsoFails: ['build'] },
    build: { files: { 'src/main.css': BROKEN_CSS } },
  },
};

describeParity('Vue', subject);
