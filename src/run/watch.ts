import { once } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { watch } from 'chokidar';

import { Kind } from '../cache/file-index/entry.ts';
import { isLeftover } from '../cache/file-index/leftovers.ts';
import type { Difference } from '../cache/file-index/tree.ts';
import { Snapshot } from '../cache/snapshot.ts';
import { isDirectory } from '../lib/fs/files.ts';
import { pathMatcher } from '../lib/fs/globs.ts';
import { explainError, Interrupted, messageOf, UserError } from '../model/errors.ts';
import type { Io } from '../model/io.ts';
import type { Summary } from '../model/summary.ts';
import { resolveRunPaths, type RunPaths } from '../project/run-paths.ts';
import { styleFor } from '../report/terminal/style.ts';
import type { RunSettings } from './options.ts';
import { executeRun } from './run.ts';

/** An editor's save, or a formatter after it, is several writes. */
const SETTLE_MS = 60;

/** Git-ignored files are left out: a dev server's log, or the run's own output, would start runs without end. */
const isSave = ({ kind }: Difference): boolean => kind === Kind.visible || kind === Kind.store || kind === Kind.rule;

function isUnwatched(paths: RunPaths, { tree }: Snapshot): (file: string) => boolean {
  const tooLarge = new Set(tree.names.filter((_, index) => tree.header.kinds[index] === Kind.opaque));
  const visible = new Set(tree.names);
  const isCacheIgnored = pathMatcher(tree.header.cacheIgnore);
  return (file) => {
    const name = path.relative(paths.root, file);
    if (
      file === paths.outDir ||
      tooLarge.has(name) ||
      /(^|\/)(\.git$|\.venv$|node_modules\/(?!\.(package-lock\.json|modules\.yaml|yarn-\w+(\.yml)?)$))/.test(name)
    )
      return true;
    return name !== '' && !visible.has(name) && (isCacheIgnored(name) || isLeftover(name, file, isDirectory(file)));
  };
}

/** Runs the checks now and after every save, until `io.signal` aborts. */
export async function watchProject(
  io: Io,
  settings: RunSettings,
  onRun: ((summary: Summary) => void) | undefined,
): Promise<void> {
  const paths = resolveRunPaths(io, settings);
  const style = styleFor(io.stderr, io.env);
  const snapshot = await Snapshot.take(paths, { env: io.env, signal: undefined }, true);
  const watcher = watch(paths.root, {
    ignoreInitial: true,
    followSymlinks: false,
    ignorePermissionErrors: true,
    ignored: isUnwatched(paths, snapshot),
  });
  let wake: (() => void) | undefined;
  let hasEvent = false;
  let failure: unknown;
  const onEvent = (): void => {
    hasEvent = true;
    wake?.();
  };
  watcher.on('all', onEvent).on('error', (error) => {
    failure = error;
    onEvent();
  });
  io.signal?.addEventListener('abort', onEvent);

  /** Resolves to the first saved file, or to nothing once it is time to stop. */
  async function nextSave(): Promise<string | undefined> {
    for (;;) {
      if (!hasEvent) await new Promise<void>((resolve) => (wake = resolve));
      if (failure)
        throw new UserError(
          `Cannot watch ${paths.root}: ${messageOf(failure)}. Raise the system's limit on watched files.`,
        );
      if (io.signal?.aborted) return undefined;
      await sleep(SETTLE_MS);
      hasEvent = io.signal?.aborted ?? false;
      const before = snapshot.tree;
      await snapshot.refresh();
      const saved = snapshot.tree.differencesFrom(before).find(isSave);
      if (saved) return saved.name;
    }
  }

  async function runOnce(signal: AbortSignal): Promise<void> {
    try {
      // Code that is half deleted for a moment must not cost its baseline entries.
      const { summary } = await executeRun({ ...io, signal }, { ...settings, ratchet: false });
      onRun?.(summary);
    } catch (error) {
      if (error instanceof Interrupted) return;
      io.stderr.write(`checkride: ${explainError(error)}\n`);
    }
    io.stderr.write(style.dim('Watching for changes. Press Ctrl-C to stop.\n'));
  }

  try {
    await once(watcher, 'ready').catch(() => {});
    for (let saved: string | undefined = ''; saved !== undefined && !io.signal?.aborted;) {
      if (saved !== '') io.stderr.write(`\n${style.bold(`${saved} changed`)}\n`);
      const outdated = new AbortController();
      const running = runOnce(outdated.signal);
      saved = await nextSave().finally(() => {
        outdated.abort();
        return running;
      });
    }
  } finally {
    await watcher.close();
  }
}
