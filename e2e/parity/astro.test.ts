import { commonFaults, pins, testedCode } from './support/javascript.ts';
import { describeParity } from './support/scenario.ts';
import type { Subject } from './support/subject.ts';
import { BUN } from './support/toolchains.ts';
import { workflow } from './support/workflow.ts';

const page = (code: string) => `---\nimport { add } from "../lib/add";\n\n${code}\n---\n\n<p>{sum}</p>\n`;

const subject: Subject = {
  toolchain: BUN,
  files: {
    '.gitignore': 'node_modules/\ndist/\n.astro/\n',
    'package.json': {
      name: 'site',
      private: true,
      type: 'module',
      scripts: {
        dev: 'astro dev',
        build: 'astro build',
        preview: 'astro preview',
        astro: 'astro',
        lint: 'biome lint .',
        format: 'prettier --write .',
        test: 'vitest run',
      },
      dependencies: { astro: '7.5.8' },
      devDependencies: {
        ...pins('prettier', 'typescript', 'vitest'),
        '@astrojs/check': '0.9.12',
        '@biomejs/biome': '2.6.12',
        'prettier-plugin-astro': '1.1.2',
      },
    },
    '.prettierrc': { plugins: ['prettier-plugin-astro'] },
    'biome.json': {
      vcs: { enabled: true, clientKind: 'git', useIgnoreFile: true },
      files: { includes: ['**', '!**/*.astro'] },
      formatter: { enabled: false },
      linter: { rules: { style: { useConst: 'error' } } },
    },
    'tsconfig.json': { extends: 'astro/tsconfigs/strict', include: ['.astro/types.d.ts', '**/*'], exclude: ['dist'] },
    'astro.config.mjs': 'import { defineConfig } from "astro/config";\n\nexport default defineConfig({});\n',
    'src/pages/index.astro': page('const sum = add(1, 2);'),
    ...testedCode('src/lib'),
    // As in the starter, no script checks types. Only the workflow does.
    ...workflow([{ uses: 'oven-sh/setup-bun@v2' }, BUN.install], {
      check: ['bun run astro check', 'bun run lint', 'bunx prettier --check .', 'bun run test'],
      build: ['bun run build'],
    }),
  },
  commands: {
    type: 'bun run astro check',
    lint: 'bun run lint',
    format: 'bunx prettier --check .',
    test: 'bun run test',
    build: 'bun run build',
  },
  faults: {
    ...commonFaults('src/lib'),
    type: { files: { 'src/pages/planted-type.astro': page('const sum: string = add(1, 2);') } },
    build: {
      files: { 'src/pages/broken.astro': page('const sum = add(1, 2);\nif (sum) throw new Error("planted-build");') },
    },
  },
};

describeParity('Astro', subject);
