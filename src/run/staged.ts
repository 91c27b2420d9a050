import path from 'node:path';

import { Kind } from '../cache/file-index/entry.ts';
import { type Input, InputKind, isContent } from '../cache/fingerprint/inputs.ts';
import type { Miss } from '../cache/miss.ts';
import type { FinishedCheck } from '../cache/record.ts';
import { isDirectory, statOf } from '../lib/fs/files.ts';
import type { Outcome, PlannedCheck } from '../model/plan.ts';
import type { SlotName } from '../model/slots.ts';
import type { IndexState } from '../project/index-state.ts';
import type { ProjectCopy } from '../project/project-copy.ts';
import { skipped } from './outcomes.ts';
import type { Session, StagedRun } from './session.ts';

/** The formatters and linters, which can judge a copy of the index. */
const RUNS_ON_COPY: ReadonlySet<SlotName | undefined> = new Set([
  'format',
  'lint',
  'struct',
  'docs',
  'links',
  'spell',
  'prose',
]);

const leftOut = (check: PlannedCheck, file: string, verb: string = 'reads'): Outcome =>
  skipped(check, `left out, since it ${verb} ${file}, which has unstaged changes`, 'unstaged');

/** The same session, with its tools pointed at a copy of the project. */
export function sessionIn({ root, files }: ProjectCopy, session: Session): Session {
  const { paths, plan } = session;
  return {
    ...session,
    paths: { ...paths, root },
    plan: { ...plan, root },
    files: () => files,
    cache: undefined,
    useCache: false,
  };
}

/** All that the files of a run read, whether they ran or were reused. `undefined` when some of it was not seen. */
function inputsOf({ observation }: FinishedCheck, { testFiles }: Miss): Input[] | undefined {
  if (!observation) return undefined;
  const footprints = [
    observation.shared,
    observation.suite,
    ...[...observation.units.values()].map(({ footprint }) => footprint),
  ];
  if (footprints.some(({ unknown }) => unknown !== undefined)) return undefined;
  const reused = observation.reused.flatMap((name) => testFiles?.states.get(name)?.unit ?? []);
  return [...footprints.flatMap(({ inputs }) => [...inputs.keys()]), ...(testFiles?.table.inputsOf(reused) ?? [])];
}

/** Has each check judge what a commit would hold, and leaves out those that cannot. */
export async function stagedRun({ git, staged, unstaged }: IndexState, root: string): Promise<StagedRun | undefined> {
  const [first] = unstaged;
  if (first === undefined) return undefined;
  const { relevantTo } = await import('../cache/fingerprint/files.ts');
  const names = new Set(unstaged);
  // A new file's name alone changes no verdict, but for those of links, which run on the copy.
  const differences = unstaged.map((name) => ({
    name,
    kind: name.startsWith('../') ? Kind.outside : Kind.visible,
    change: 'changed' as const,
  }));
  const submodule = unstaged.find((file) => isDirectory(path.join(root, file)));
  const deleted = unstaged.find((file) => !statOf(path.join(root, file)));
  const unstagedAmong = (inputs: readonly Input[]): string | undefined =>
    inputs
      .find((input) => (isContent(input) || input[0] === InputKind.presence) && names.has(input.slice(1)))
      ?.slice(1);
  const afterReading = (outcome: Outcome, inputs: () => readonly Input[] | undefined): Outcome => {
    const { check, status } = outcome;
    if (!check.reads?.observed || check.reads.inputs || status === 'skipped') return outcome;
    const read = inputs();
    const file = read && unstagedAmong(read);
    return read === undefined ? leftOut(check, first, 'may read') : file === undefined ? outcome : leftOut(check, file);
  };
  let copy: Promise<ProjectCopy> | undefined;

  return {
    placeOf(check) {
      const { reads, slot } = check;
      const file = submodule ?? (reads ? relevantTo(reads, differences)[0]?.name : first);
      // The probe cannot see a file that is not there to be found.
      const isUnsure = reads?.observed && !reads.inputs;
      if (RUNS_ON_COPY.has(slot)) return file === undefined && !isUnsure && slot !== 'links' ? 'work tree' : 'copy';
      const cause = file ?? (isUnsure ? deleted : undefined);
      return cause === undefined ? 'work tree' : leftOut(check, cause, 'may read');
    },
    beforeRun(check, { testFiles }) {
      const latest = [...(testFiles?.states.keys() ?? [])].flatMap((name) => testFiles?.table.resultsOf(name)[0] ?? []);
      const file = unstagedAmong(testFiles?.table.inputsOf(latest) ?? []);
      return file === undefined ? undefined : leftOut(check, file);
    },
    afterHit: afterReading,
    afterRun: (finished, miss) => afterReading(finished.outcome, () => inputsOf(finished, miss)),
    async onCopy(session) {
      copy ??= import('../project/project-copy.ts').then(({ copyProject }) => copyProject(root, 'index', git));
      return { ...sessionIn(await copy, session), changed: staged };
    },
    dispose: async () => (await copy?.catch(() => undefined))?.dispose(),
  };
}
