import { ADD, BROKEN_CSS, CSS, indexHtml, pins, PNPM_PIN } from './support/javascript.ts';
import { describeParity } from './support/scenario.ts';
import type { Subject } from './support/subject.ts';
import { PNPM } from './support/toolchains.ts';
import { PNPM_STEPS, workflow } from './support/workflow.ts';

const typescript = '7.1.2';
const EXPORT_ADD = 'export { add } from "./add.js";\n';

const subject: Subject = {
  toolchain: PNPM,
  files: {
    '.gitignore': 'node_modules\ndist\n.turbo\n',
    '.prettierignore': 'pnpm-lock.yaml\n',
    '.oxlintrc.json': { categories: { correctness: 'error' } },
    'pnpm-workspace.yaml': 'packages:\n  - apps/*\n  - packages/*\n',
    'package.json': {
      name: 'shop',
      private: true,
      packageManager: PNPM_PIN,
      scripts: {
        build: 'turbo run build',
        dev: 'turbo run dev',
        format: 'prettier --write "**/*.{ts,tsx,md}"',
        lint: 'turbo run lint',
        test: 'turbo run test',
        typecheck: 'turbo run typecheck',
      },
      devDependencies: { ...pins('oxlint', 'prettier'), turbo: '2.11.18' },
    },
    'turbo.json': {
      tasks: {
        build: { dependsOn: ['^build'], outputs: ['dist/**'] },
        dev: { cache: false, persistent: true },
        lint: {},
        test: { dependsOn: ['^build'] },
        typecheck: { dependsOn: ['^build'] },
      },
    },
    'tsconfig.base.json': { compilerOptions: { strict: true, target: 'es2022', skipLibCheck: true, types: [] } },
    'packages/math/package.json': {
      name: '@shop/math',
      private: true,
      type: 'module',
      exports: { '.': { types: './dist/index.d.ts', default: './dist/index.js' } },
      scripts: { build: 'tsc', dev: 'tsc --watch', lint: 'oxlint src', typecheck: 'tsc --noEmit' },
      devDependencies: { typescript },
    },
    'packages/math/tsconfig.json': {
      extends: '../../tsconfig.base.json',
      compilerOptions: { module: 'nodenext', declaration: true, rootDir: 'src', outDir: 'dist' },
      include: ['src'],
    },
    'packages/math/src/add.ts': ADD,
    'packages/math/src/index.ts': `${EXPORT_ADD}export type Cents = number;\n`,
    'apps/web/package.json': {
      name: '@shop/web',
      private: true,
      type: 'module',
      scripts: { build: 'vite build', dev: 'vite', lint: 'oxlint src', test: 'vitest run', typecheck: 'tsc --noEmit' },
      dependencies: { '@shop/math': 'workspace:*' },
      devDependencies: { typescript, ...pins('vite', 'vitest') },
    },
    'apps/web/tsconfig.json': {
      extends: '../../tsconfig.base.json',
      compilerOptions: { module: 'preserve', types: ['vite/client'] },
      include: ['src'],
    },
    'apps/web/index.html': indexHtml('/src/main.ts'),
    'apps/web/src/main.css': CSS,
    'apps/web/src/main.ts':
      'import "./main.css";\nimport { total } from "./total";\n\ndocument.title = String(total);\n',
    'apps/web/src/total.ts':
      'import { add, type Cents } from "@shop/math";\n\nexport const total: Cents = add(1, 2);\n',
    'apps/web/src/total.test.ts': `import { expect, test } from "vitest";
import { total } from "./total";

test("adds up", () => {
  expect(total).toBe(3);
});
`,
    ...workflow(PNPM_STEPS, { check: ['pnpm turbo run lint typecheck test build'] }),
  },
  commands: {
    type: 'pnpm typecheck',
    lint: 'pnpm lint',
    format: 'pnpm exec prettier --check "**/*.{ts,tsx,md}"',
    test: 'pnpm test',
    build: 'pnpm build',
  },
  faults: {
    // The app sees the type and test faults only once the library is built again.
    type: { files: { 'packages/math/src/index.ts': EXPORT_ADD }, shows: /no exported member 'Cents'/ },
    lint: { files: { 'packages/math/src/planted-lint.ts': 'export function stop() {\n  debugger;\n}\n' } },
    format: { files: { 'apps/web/src/planted-format.ts': 'export const three   =   3;\n' } },
    test: { files: { 'packages/math/src/add.ts': ADD.replace('+', '-') }, shows: /expected -1 to be 3/ },
    build: { files: { 'apps/web/src/main.css': BROKEN_CSS } },
  },
};

describeParity('a Turborepo', subject, { isQuick: true });
