import { BROKEN_CSS, commonFaults, CSS, indexHtml, pins, testedCode } from './support/javascript.ts';
import { describeParity } from './support/scenario.ts';
import type { Subject } from './support/subject.ts';
import { NPM } from './support/toolchains.ts';
import { NPM_STEPS, workflow } from './support/workflow.ts';

const NX = '24.1.1';

const main = (type: string) => `import { add } from "@shop/math";
import "./main.css";

export const total: ${type} = add(1, 2);
`;

const subject: Subject = {
  toolchain: NPM,
  files: {
    '.gitignore': 'node_modules\ndist\nout-tsc\n.nx/cache\n.nx/workspace-data\n',
    '.prettierrc': { trailingComma: 'all' },
    // As in the starter, there are no scripts: plugins infer most of the tasks.
    'package.json': {
      name: '@shop/source',
      private: true,
      workspaces: ['apps/*', 'packages/*'],
      devDependencies: {
        ...pins('eslint', 'prettier', 'typescript', 'typescript-eslint', 'vite', 'vitest'),
        '@nx/eslint': NX,
        '@nx/js': NX,
        nx: NX,
      },
    },
    'nx.json': {
      plugins: [
        {
          plugin: '@nx/js/typescript',
          options: { typecheck: { targetName: 'typecheck' }, build: { configName: 'tsconfig.lib.json' } },
        },
        { plugin: '@nx/eslint/plugin', options: { targetName: 'lint' } },
      ],
      targetDefaults: { test: { cache: true, dependsOn: ['^build'] } },
    },
    'eslint.config.mjs': `import ts from "typescript-eslint";

export default [
  { ignores: ["**/dist", "**/out-tsc"] },
  ...ts.configs.recommended,
];
`,
    'tsconfig.base.json': {
      compilerOptions: { composite: true, strict: true, target: 'es2022', module: 'preserve', skipLibCheck: true },
    },
    'tsconfig.json': {
      extends: './tsconfig.base.json',
      files: [],
      references: [{ path: './packages/math' }, { path: './apps/web' }],
    },
    'packages/math/package.json': {
      name: '@shop/math',
      version: '0.0.1',
      type: 'module',
      exports: { '.': { types: './dist/add.d.ts', default: './dist/add.js' } },
      scripts: { test: 'vitest run' },
    },
    'packages/math/tsconfig.json': { files: [], references: [{ path: './tsconfig.lib.json' }] },
    'packages/math/tsconfig.lib.json': {
      extends: '../../tsconfig.base.json',
      compilerOptions: { rootDir: 'src', outDir: 'dist', tsBuildInfoFile: 'dist/tsconfig.lib.tsbuildinfo' },
      include: ['src'],
      exclude: ['src/**/*.test.ts'],
    },
    ...testedCode('packages/math/src'),
    'apps/web/package.json': { name: '@shop/web', private: true, type: 'module', dependencies: { '@shop/math': '*' } },
    'apps/web/project.json': {
      targets: {
        build: {
          command: 'vite build',
          options: { cwd: '{projectRoot}' },
          dependsOn: ['^build'],
          outputs: ['{projectRoot}/dist'],
          cache: true,
        },
        serve: { command: 'vite', options: { cwd: '{projectRoot}' }, continuous: true },
      },
    },
    'apps/web/tsconfig.json': { files: [], references: [{ path: './tsconfig.app.json' }] },
    'apps/web/tsconfig.app.json': {
      extends: '../../tsconfig.base.json',
      compilerOptions: {
        rootDir: 'src',
        outDir: 'out-tsc',
        tsBuildInfoFile: 'out-tsc/tsconfig.app.tsbuildinfo',
        types: ['vite/client'],
      },
      include: ['src'],
      references: [{ path: '../../packages/math/tsconfig.lib.json' }],
    },
    'apps/web/index.html': indexHtml('/src/main.ts'),
    'apps/web/src/main.css': CSS,
    'apps/web/src/main.ts': main('number'),
    ...workflow(NPM_STEPS, { main: ['npx nx format:check --all', 'npx nx run-many -t lint test build typecheck'] }),
  },
  commands: {
    type: 'npx nx run-many -t typecheck',
    lint: 'npx nx run-many -t lint',
    format: 'npx nx format:check --all',
    test: 'npx nx run-many -t test',
    build: 'npx nx run-many -t build',
  },
  faults: {
    ...commonFaults('packages/math/src'),
    type: { files: { 'apps/web/src/planted-type.ts': main('string') } },
    build: { files: { 'apps/web/src/main.css': BROKEN_CSS } },
  },
};

describeParity('an Nx workspace', subject);
