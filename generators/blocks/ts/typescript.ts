import type { ToolBlock } from '../../model.ts';
import { BROWSER_OPTIONS } from './apps.ts';
import { isAdopted, rootAppKind, sourceCondition } from './layout.ts';
import { pinned } from './versions.ts';

const ANY_PROJECT = { target: 'es2024', lib: ['es2024'], types: ['node'], strict: true, skipLibCheck: true };

/** With these options Node can run the sources directly, and the same imports work in the compiled output. */
const NEW_PROJECT = {
  ...ANY_PROJECT,
  module: 'nodenext',
  jsx: 'react-jsx',
  checkJs: true,
  // The build writes declarations, so the check must find what would stop that.
  declaration: true,
  rewriteRelativeImportExtensions: true,
  verbatimModuleSyntax: true,
  erasableSyntaxOnly: true,
  exactOptionalPropertyTypes: true,
  noFallthroughCasesInSwitch: true,
  noImplicitOverride: true,
  noImplicitReturns: true,
  noUncheckedIndexedAccess: true,
};

export const typescript: ToolBlock<'tsc'> = {
  tools: ['tsc'],
  slot: 'types',
  langs: ['ts'],
  provide(inputs) {
    const shared = { devDependencies: pinned('typescript', '@types/node'), words: ['nodenext', 'tsbuildinfo'] };
    if (isAdopted(inputs)) {
      const compilerOptions = { ...ANY_PROJECT, module: 'preserve', allowImportingTsExtensions: true, noEmit: true };
      const data = { compilerOptions, exclude: ['**/node_modules', '**/dist'] };
      return { ...shared, files: [{ path: 'tsconfig.json', data }], checks: { types: 'tsc' } };
    }
    const condition = sourceCondition(inputs);
    const compilerOptions = {
      ...NEW_PROJECT,
      ...(rootAppKind(inputs) === 'web' && { ...BROWSER_OPTIONS, types: ['node', 'vite/client'] }),
      ...(condition && { customConditions: [condition] }),
      noEmit: true,
    };
    const testSources = ['.', '../vitest.config.ts'];
    return {
      ...shared,
      files: [
        {
          path: 'tsconfig.json',
          data: {
            compilerOptions,
            exclude: ['**/node_modules', '**/dist', 'coverage', 'test', 'vitest.config.ts'],
            checkride: { includeAll: true },
          },
        },
        { path: 'test/tsconfig.json', data: { extends: '../tsconfig.json', include: testSources, exclude: [] } },
      ],
      checks: {
        types: 'tsc',
        'typecheck-tests': { use: 'tsc', args: ['--project', 'test', '--pretty', 'false'] },
      },
    };
  },
};
