import { BROKEN_CSS, commonFaults, CSS, pins, testedCode } from './support/javascript.ts';
import { describeParity } from './support/scenario.ts';
import type { Subject } from './support/subject.ts';
import { PNPM } from './support/toolchains.ts';

const page = (property: string) => `<script lang="ts">
  import "../app.css";
  import type { PageProps } from "./$types";

  let { data }: PageProps = $props();
</script>

<p>{data.${property}}</p>
`;

const common = commonFaults('src/lib');

const subject: Subject = {
  toolchain: PNPM,
  files: {
    '.gitignore': 'node_modules\n/.svelte-kit\n/build\n',
    '.prettierignore': 'pnpm-lock.yaml\n',
    '.prettierrc': { plugins: ['prettier-plugin-svelte'] },
    'package.json': {
      name: 'site',
      private: true,
      type: 'module',
      scripts: {
        dev: 'vite dev',
        build: 'vite build',
        preview: 'vite preview',
        prepare: "svelte-kit sync || echo ''",
        check: 'svelte-kit sync && svelte-check --tsconfig ./tsconfig.json',
        'check:watch': 'svelte-kit sync && svelte-check --tsconfig ./tsconfig.json --watch',
        lint: 'prettier --check . && eslint .',
        format: 'prettier --write .',
        'test:unit': 'vitest',
        test: 'npm run test:unit -- --run',
      },
      devDependencies: {
        ...pins('@eslint/js', 'eslint', 'prettier', 'typescript', 'typescript-eslint', 'vite', 'vitest'),
        '@sveltejs/adapter-auto': '7.0.1',
        '@sveltejs/kit': '2.70.4',
        '@sveltejs/vite-plugin-svelte': '7.4.0',
        'eslint-plugin-svelte': '3.24.1',
        'prettier-plugin-svelte': '4.2.0',
        svelte: '5.65.0',
        'svelte-check': '4.8.2',
      },
    },
    'tsconfig.json': { extends: './.svelte-kit/tsconfig.json', compilerOptions: { strict: true, skipLibCheck: true } },
    'svelte.config.js':
      'import adapter from "@sveltejs/adapter-auto";\n\nexport default { kit: { adapter: adapter() } };\n',
    'vite.config.ts': `import { sveltekit } from "@sveltejs/kit/vite";
import { defineConfig } from "vite";

export default defineConfig({ plugins: [sveltekit()] });
`,
    'eslint.config.js': `import js from "@eslint/js";
import svelte from "eslint-plugin-svelte";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(
  { ignores: [".svelte-kit", "build"] },
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  {
    files: ["**/*.svelte"],
    languageOptions: { parserOptions: { parser: ts.parser } },
  },
);
`,
    'src/app.css': CSS,
    'src/app.html': `<!doctype html>
<html lang="en">
  <head>
    %sveltekit.head%
  </head>
  <body>
    <div>%sveltekit.body%</div>
  </body>
</html>
`,
    'src/routes/+page.ts': 'import { add } from "$lib/add";\n\nexport const load = () => ({ sum: add(1, 2) });\n',
    'src/routes/+page.svelte': page('sum'),
    ...testedCode('src/lib'),
  },
  commands: {
    type: 'pnpm check',
    lint: 'pnpm lint',
    format: 'pnpm exec prettier --check .',
    test: 'pnpm test',
    build: 'pnpm build',
  },
  faults: {
    ...common,
    type: { files: { 'src/routes/+page.svelte': page('total') }, shows: /Property 'total' does not exist/ },
    format: { ...common.format, alsoFails: ['lint'] },
    build: { files: { 'src/app.css': BROKEN_CSS } },
  },
};

describeParity('SvelteKit', subject);
