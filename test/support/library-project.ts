import { type Files, project } from './project.ts';

export const PACKAGE = {
  name: '@acme/lib',
  version: '1.0.0',
  type: 'module',
  exports: { '.': { types: './dist/index.d.ts', default: './dist/index.js' } },
  files: ['dist'],
};

/** A small library that is already built, whose output git ignores. */
export function library(files: Files = {}) {
  return project({
    'package.json': PACKAGE,
    '.gitignore': 'node_modules\ndist\n',
    'tsconfig.json': {
      compilerOptions: { strict: true, module: 'nodenext', types: [], rootDir: 'src', outDir: 'dist' },
      include: ['src'],
    },
    'src/index.ts': 'export const double = (n: number): number => n * 2;\n',
    'dist/index.js': 'export const double = (n) => n * 2;\n',
    'dist/index.d.ts': 'export declare const double: (n: number) => number;\n',
    ...files,
  }).commit();
}
