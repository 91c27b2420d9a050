import { MANAGER_PINS } from '../../../generators/blocks/ts/versions.ts';
import type { Fault } from './subject.ts';

export const PNPM_PIN = `pnpm@${MANAGER_PINS.pnpm.version}`;

/** The versions of the packages that several projects use. */
const VERSIONS = {
  '@eslint/js': '10.0.1',
  '@types/node': '22.20.8',
  '@types/react': '19.3.3',
  '@types/react-dom': '19.3.0',
  eslint: '10.17.0',
  oxlint: '1.100.0',
  prettier: '3.10.3',
  react: '19.3.1',
  'react-dom': '19.3.1',
  typescript: '6.0.3',
  'typescript-eslint': '8.79.0',
  vite: '8.4.6',
  vitest: '5.1.2',
  vue: '3.5.49',
  'vue-tsc': '3.4.5',
};

export const pins = (...names: (keyof typeof VERSIONS)[]) =>
  Object.fromEntries(names.map((name) => [name, VERSIONS[name]]));

const addTest = (from: string, sum: number) => `import { expect, test } from "vitest";
import { add } from "${from}";

test("adds", () => {
  expect(add(1, 2)).toBe(${sum});
});
`;

export const ADD = 'export const add = (a: number, b: number): number => a + b;\n';

/** A function and its Vitest test. */
export const testedCode = (directory: string) => ({
  [`${directory}/add.ts`]: ADD,
  [`${directory}/add.test.ts`]: addTest('./add', 3),
});

/** The lint, format and test faults of a directory that holds `testedCode`. ESLint's `--fix` would mend the first. */
export const commonFaults = (directory: string): Record<'lint' | 'format' | 'test', Fault> => ({
  lint: { files: { [`${directory}/planted-lint.ts`]: 'let one = 1;\nexport const two = one + 1;\n' } },
  format: { files: { [`${directory}/planted-format.ts`]: 'export const three   =   3;\n' } },
  test: { files: { [`${directory}/planted-test.test.ts`]: addTest('./add', 4) } },
});

/** A style sheet that only a bundler finds fault with. */
export const BROKEN_CSS = '@import "./planted-build.css";\n';
export const CSS = 'body {\n  margin: 0;\n}\n';

/** The page that Vite starts from. */
export const indexHtml = (entry: string) => `<!doctype html>
<html lang="en">
  <head>
    <title>App</title>
  </head>
  <body>
    <div id="app"></div>
    <script type="module" src="${entry}"></script>
  </body>
</html>
`;
