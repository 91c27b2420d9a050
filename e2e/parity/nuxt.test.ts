import { BROKEN_CSS, commonFaults, CSS, pins, PNPM_PIN, testedCode } from './support/javascript.ts';
import { describeParity } from './support/scenario.ts';
import type { Subject } from './support/subject.ts';
import { PNPM } from './support/toolchains.ts';
import { PNPM_STEPS, workflow } from './support/workflow.ts';

const component = (expression: string) => `<template>\n  <p>{{ ${expression} }}</p>\n</template>\n`;

const subject: Subject = {
  toolchain: PNPM,
  files: {
    '.gitignore': 'node_modules\n.nuxt\n.output\n',
    '.prettierignore': 'pnpm-lock.yaml\n',
    'pnpm-workspace.yaml': 'allowBuilds:\n  "@parcel/watcher": false\n  esbuild: false\n  unrs-resolver: false\n',
    'package.json': {
      name: 'site',
      private: true,
      type: 'module',
      packageManager: PNPM_PIN,
      scripts: {
        build: 'nuxt build',
        dev: 'nuxt dev',
        generate: 'nuxt generate',
        preview: 'nuxt preview',
        postinstall: 'nuxt prepare',
        lint: 'eslint .',
        'format:check': 'prettier --check .',
        test: 'vitest run',
        typecheck: 'nuxt typecheck',
      },
      dependencies: { nuxt: '4.7.1', ...pins('vue') },
      devDependencies: {
        '@nuxt/eslint': '1.17.0',
        ...pins('eslint', 'prettier', 'typescript', 'vite', 'vitest', 'vue-tsc'),
      },
    },
    'tsconfig.json': {
      files: [],
      references: ['app', 'server', 'shared', 'node'].map((name) => ({ path: `./.nuxt/tsconfig.${name}.json` })),
    },
    'nuxt.config.ts': `export default defineNuxtConfig({
  compatibilityDate: "2026-07-15",
  css: ["~/assets/main.css"],
  modules: ["@nuxt/eslint"],
});
`,
    'eslint.config.mjs': 'import withNuxt from "./.nuxt/eslint.config.mjs";\n\nexport default withNuxt();\n',
    'app/assets/main.css': CSS,
    'app/app.vue': component('add(1, 2)'),
    'app/utils/add.ts': 'export { add } from "../lib/add";\n',
    ...testedCode('app/lib'),
    ...workflow(PNPM_STEPS, {
      ci: ['pnpm run lint', 'pnpm run format:check', 'pnpm run typecheck', 'pnpm run test', 'pnpm run build'],
    }),
  },
  commands: {
    type: 'pnpm typecheck',
    lint: 'pnpm lint',
    format: 'pnpm format:check',
    test: 'pnpm test',
    build: 'pnpm build',
  },
  faults: {
    ...commonFaults('app/lib'),
    // The generated types are what tell of the auto-imported function.
    type: { files: { 'app/components/planted-type.vue': component('add(1, 2).length') } },
    build: { files: { 'app/assets/main.css': BROKEN_CSS } },
  },
};

describeParity('Nuxt', subject);
