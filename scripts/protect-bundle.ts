import type { Options } from 'tsup';

/** The protect hook as one small file. It is CommonJS, which spares starting Node's module loader. */
export const PROTECT_BUNDLE: Options = {
  config: false,
  entry: { protect: 'src/protect-bin.ts' },
  format: 'cjs',
  target: 'node22',
  silent: true,
  minify: true,
};
