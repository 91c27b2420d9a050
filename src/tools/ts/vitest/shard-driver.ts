import fs from 'node:fs';

import type { TestSpecification, Vitest } from 'vitest/node';

import { compareText } from '../../../lib/text.ts';
import { stringAt, valueAt } from '../../../lib/unknown.ts';
import { wrapMethod } from '../shared/driver-support.ts';
import { isIsolated } from './isolation.ts';
import { notesFileOf, type ShardNotes } from './shard-notes.ts';

type Note = (notes: Partial<ShardNotes>) => void;

/** A threshold, with the files that vitest found it to cover. Before version 5, `perFile` is one setting for all. */
interface ResolvedThreshold {
  readonly name: string;
  readonly coverageMap: { files(): string[] };
  readonly thresholds: object;
  readonly perFile?: boolean;
  readonly perFileThresholds?: object | null;
}

/** vitest 3 by default takes the branches and functions of a file from what V8 ran, so shards would disagree on them. */
function canBeJoined(provider: object, { version }: Vitest): boolean {
  const isFromSyntax =
    Number.parseInt(version) >= 4 || valueAt(provider, 'options', 'experimentalAstAwareRemapping') === true;
  const name = stringAt(provider, 'name');
  return (name === 'istanbul' || (name === 'v8' && isFromSyntax)) && 'checkThresholds' in provider;
}

/** A sequencer of the project's own may put files in an order that they need, or split them by local timings. */
function canSplit(vitest: Vitest, provider: object | undefined): boolean {
  const { config, projects } = vitest;
  return (
    /^(Base|Random)Sequencer$/.test(config.sequence.sequencer.name) &&
    !config.changed &&
    projects.every((project) => isIsolated(project, vitest)) &&
    (provider ? canBeJoined(provider, vitest) : !config.coverage.enabled)
  );
}

/** Notes what `merge` needs to judge the floor, which vitest then does not. */
function deferFloor(provider: object, note: Note): void {
  const settings = valueAt(provider, 'options', 'thresholds');
  note({ hasCoverage: true, settings });
  // Each provider has one or both of these. They add the files that no test loaded.
  for (const method of ['getUntestedFiles', 'getCoverageMapForUncoveredFiles']) {
    wrapMethod(provider, method, (original: (loaded: string[]) => unknown, loaded) => {
      note({ loaded });
      return original(loaded);
    });
  }
  wrapMethod(provider, 'checkThresholds', (_: (resolved: ResolvedThreshold[]) => void, resolved) => {
    const groups = resolved.map(({ name, coverageMap, thresholds, perFile, perFileThresholds }) => ({
      name,
      files: coverageMap.files(),
      limits: thresholds,
      isPerFile: perFile ?? Boolean(valueAt(settings, 'perFile')),
      limitsPerFile: perFileThresholds ?? undefined,
    }));
    note({ groups });
  });
}

/** vitest loads this as a reporter in a shard. A suite that cannot be split runs whole in the first shard. */
export default class ShardDriver {
  onInit(vitest: Vitest): void {
    const { config } = vitest;
    const provider: object | undefined = Reflect.get(vitest, 'coverageProvider') ?? undefined;
    const notes: ShardNotes = { isSplit: canSplit(vitest, provider), hasCoverage: false, suite: [] };
    const note: Note = (more) =>
      fs.writeFileSync(
        notesFileOf(stringAt(config.outputFile, 'json') ?? ''),
        JSON.stringify(Object.assign(notes, more)),
      );
    note({});

    const isFirst = config.shard?.index === 1;
    wrapMethod(config.sequence.sequencer.prototype, 'shard', (shard: (all: TestSpecification[]) => unknown, all) => {
      if (!notes.isSplit) return isFirst ? all : [];
      note({ suite: [...notes.suite, ...all.map(({ moduleId }) => moduleId)] });
      // A file in two projects is split by the order in which vitest found them, which differs between runs.
      return shard(all.toSorted((a, b) => compareText(a.project.name, b.project.name)));
    });
    if (provider && notes.isSplit) deferFloor(provider, note);
    if (notes.isSplit || isFirst) return;
    for (const method of ['generateCoverage', 'reportCoverage']) wrapMethod(provider, method, () => undefined);
  }
}
