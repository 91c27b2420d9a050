import { BROKEN_CSS, commonFaults, CSS, indexHtml, pins, testedCode } from './support/javascript.ts';
import { describeParity } from './support/scenario.ts';
import type { Subject } from './support/subject.ts';
import { BUN } from './support/toolchains.ts';

const tsconfig = (name: string, options: object, include: string) => ({
  [`tsconfig.${name}.json`]: {
    compilerOptions: {
      tsBuildInfoFile: `./node_modules/.tmp/tsconfig.${name}.tsbuildinfo`,
      target: 'es2023',
      module: 'esnext',
      moduleResolution: 'bundler',
      skipLibCheck: true,
      noEmit: true,
      ...options,
    },
    include: [include],
  },
});

const subject: Subject = {
  toolchain: BUN,
  files: {
    '.gitignore': 'node_modules\ndist\n',
    '.oxlintrc.json': { plugins: ['react', 'typescript', 'oxc'], rules: { 'react/rules-of-hooks': 'error' } },
    'package.json': {
      name: 'counter',
      private: true,
      type: 'module',
      scripts: {
        dev: 'vite',
        build: 'tsc -b && vite build',
        lint: 'oxlint',
        'format:check': 'prettier --check .',
        test: 'vitest',
        preview: 'vite preview',
      },
      dependencies: pins('react', 'react-dom'),
      devDependencies: {
        ...pins('@types/node', '@types/react', '@types/react-dom', 'oxlint', 'prettier', 'vite', 'vitest'),
        '@vitejs/plugin-react': '6.3.1',
        typescript: '7.0.2',
      },
    },
    'tsconfig.json': { files: [], references: [{ path: './tsconfig.app.json' }, { path: './tsconfig.node.json' }] },
    ...tsconfig('app', { lib: ['ES2023', 'DOM'], types: ['vite/client'], jsx: 'react-jsx' }, 'src'),
    ...tsconfig('node', { lib: ['ES2023'], types: ['node'] }, 'vite.config.ts'),
    'vite.config.ts': `import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({ plugins: [react()] });
`,
    'index.html': indexHtml('/src/main.tsx'),
    'src/index.css': CSS,
    'src/main.tsx': `import { createRoot } from "react-dom/client";
import { add } from "./add";
import "./index.css";

createRoot(document.getElementById("app")!).render(<p>{add(1, 2)}</p>);
`,
    ...testedCode('src'),
  },
  commands: {
    type: 'bun run build',
    lint: 'bun run lint',
    format: 'bun run format:check',
    test: 'bun run test',
    build: 'bun run build',
  },
  faults: {
    ...commonFaults('src'),
    type: { files: { 'src/planted-type.tsx': 'export const Link = () => <a href={1} />;\n' }, alsoFails: ['build'] },
    lint: {
      files: {
        'src/planted-lint.ts':
          'import { useId } from "react";\n\nexport const useKey = (on: boolean) => on && useId();\n',
      },
    },
    build: { files: { 'src/index.css': BROKEN_CSS }, alsoFails: ['type'] },
  },
};

describeParity('Vite with React', subject);
