import { commonFaults, pins, testedCode } from './support/javascript.ts';
import { describeParity } from './support/scenario.ts';
import type { Subject } from './support/subject.ts';
import { NPM } from './support/toolchains.ts';

const NEXT = '16.5.3';

const postPage = (parameter: string) => `export default async function Post(props: PageProps<"/posts/[slug]">) {
  return <h1>{(await props.params).${parameter}}</h1>;
}
`;

const subject: Subject = {
  toolchain: NPM,
  files: {
    '.gitignore': '/node_modules\n/.next/\n*.tsbuildinfo\nnext-env.d.ts\n',
    'package.json': {
      name: 'blog',
      private: true,
      scripts: {
        dev: 'next dev',
        build: 'next build',
        start: 'next start',
        lint: 'eslint',
        format: 'prettier --write .',
        test: 'vitest run',
      },
      dependencies: { next: NEXT, ...pins('react', 'react-dom') },
      devDependencies: {
        ...pins('@types/node', '@types/react', '@types/react-dom', 'prettier', 'vite', 'vitest'),
        eslint: '9.39.5',
        'eslint-config-next': NEXT,
        typescript: '5.9.3',
      },
    },
    // `next build` rewrites a tsconfig that lacks any of these.
    'tsconfig.json': {
      compilerOptions: {
        target: 'ES2017',
        lib: ['dom', 'dom.iterable', 'esnext'],
        allowJs: true,
        skipLibCheck: true,
        strict: true,
        noEmit: true,
        esModuleInterop: true,
        module: 'esnext',
        moduleResolution: 'bundler',
        resolveJsonModule: true,
        isolatedModules: true,
        jsx: 'react-jsx',
        incremental: true,
        plugins: [{ name: 'next' }],
        paths: { '@/*': ['./*'] },
      },
      include: ['next-env.d.ts', '**/*.ts', '**/*.tsx', '.next/types/**/*.ts', '.next/dev/types/**/*.ts'],
      exclude: ['node_modules'],
    },
    'next.config.ts': 'import type { NextConfig } from "next";\n\nexport default {} satisfies NextConfig;\n',
    'eslint.config.mjs': `import vitals from "eslint-config-next/core-web-vitals";
import typescript from "eslint-config-next/typescript";
import { defineConfig } from "eslint/config";

export default defineConfig([...vitals, ...typescript]);
`,
    'app/layout.tsx': `export default function RootLayout({ children }: LayoutProps<"/">) {
  return (
    <html lang="en">
      <body>{children}</body>
    </html>
  );
}
`,
    'app/page.tsx':
      'import { add } from "@/lib/add";\n\nexport default function Home() {\n  return <p>{add(1, 2)}</p>;\n}\n',
    'app/posts/[slug]/page.tsx': postPage('slug'),
    ...testedCode('lib'),
  },
  commands: {
    type: 'npm run build',
    lint: 'npm run lint',
    format: 'npx prettier --check .',
    test: 'npm test',
    build: 'npm run build',
  },
  faults: {
    ...commonFaults('lib'),
    // Only the generated types know the route's parameters.
    type: {
      files: { 'app/posts/[slug]/page.tsx': postPage('id') },
      shows: /Property 'id' does not exist/,
      alsoFails: ['build'],
      caughtBy: /type|build/,
    },
    build: {
      files: { 'app/broken/page.tsx': 'export default function Broken() {\n  throw new Error("planted-build");\n}\n' },
      alsoFails: ['type'],
    },
  },
};

describeParity('Next.js', subject);
