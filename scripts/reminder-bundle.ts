import fs from 'node:fs';

import type { Options } from 'tsup';

import { withBuiltinsRequired } from './startup-plugin.ts';

/** What the reminder hook loads only when it has work. Each is an entry point of the main bundle. */
export const REMINDER_WORK = {
  'reminder-compile': 'src/prosecheck/reminders/compile.ts',
  'reminder-deliver': 'src/prosecheck/reminders/deliver.ts',
};

/** The reminder hook as one small file. */
export const REMINDER_BUNDLE: Options = {
  config: false,
  entry: { 'prosecheck-hook': 'src/reminder-bin.ts' },
  format: 'esm',
  target: 'node22',
  splitting: false,
  silent: true,
  minify: true,
  esbuildPlugins: [
    {
      name: 'reminder',
      setup(build) {
        build.onResolve({ filter: /^\.\/(compile|deliver)\.ts$/ }, ({ path: file }) => ({
          path: file.replace(/(\w+)\.ts$/, 'reminder-$1.js'),
          external: true,
        }));
        build.onLoad({ filter: /\.ts$/ }, ({ path: file }) => ({
          contents: withBuiltinsRequired(fs.readFileSync(file, 'utf8')),
          loader: 'ts',
        }));
      },
    },
  ],
};
