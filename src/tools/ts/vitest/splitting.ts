import path from 'node:path';

import { readText } from '../../../lib/fs/files.ts';
import { relativePath } from '../../../lib/fs/paths.ts';
import { packageRoot } from '../../../model/build.ts';
import type { Splitting } from '../../adapter.ts';
import { coversWholeSuite, shardFlags, shareOf } from '../shared/test-share.ts';
import { notesFileOf, type ShardNotes } from './shard-notes.ts';

export const vitestSplitting: Splitting = {
  applies: ({ args, version = '' }) => Number.parseInt(version) >= 3 && coversWholeSuite(args),
  async run(context, shard, start) {
    const driver = path.join(packageRoot(), 'dist/vitest-shard-driver.js');
    const args = [`--reporter=${driver}`, ...shardFlags(shard), ...context.args];
    const exitCode = await start(args);
    const text = readText(notesFileOf(context.reportFile));
    if (text === undefined && exitCode === 0) throw new Error('vitest did not say which share of the tests it ran');
    if (text === undefined) return { exitCode, args };

    const { isSplit, groups, loaded, ...notes }: ShardNotes = JSON.parse(text);
    if (!isSplit) return shard.index === 1 ? { exitCode, args: context.args } : undefined;
    const portable = groups?.map((group) =>
      Object.assign(group, { files: group.files.map((file) => relativePath(context.root, file)) }),
    );
    const loadedFiles = loaded && new Set(loaded);
    const isLoaded = (file: string): boolean => loadedFiles?.has(file) ?? true;
    const floor = notes.settings === undefined ? [] : portable;
    return { exitCode, args, share: shareOf(context, { ...notes, floor, isLoaded }) };
  },
  join: async (shares) => (await import('./floor.ts')).joinVitestShares(shares),
};
