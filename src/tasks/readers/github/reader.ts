import { isRecord, valueAt } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import type { Task, TaskFile, TaskLine, TaskReader, TaskSource, Unread } from '../../task.ts';
import { hasFile, mappingOf, projectPath, workLimit } from '../shared/files.ts';
import { listOf, recordOf, scalarText, textsOf } from '../shared/values.ts';
import { type Contexts, interpolate } from './expressions.ts';
import { combinationsOf } from './matrix.ts';
import { checkoutOf, inputsOf, linesOf, type Mapping, reasonNotToRun, type StepScope, withEnv } from './steps.ts';

const MAX_VARIANTS = 20;
const CODE_CHANGES = ['opened', 'synchronize', 'reopened', 'ready_for_review', 'checks_requested'];

/** One way in which a workflow or job runs: for an event, a caller and a combination of the matrix. */
type Run = Pick<StepScope, 'contexts' | 'notRun'>;

interface WorkflowReading extends Pick<StepScope, 'load' | 'spend'> {
  readonly file: string;
  readonly unread: Unread[];
}

function triggersOf({ on }: Mapping): Mapping {
  return isRecord(on) ? on : Object.fromEntries(textsOf(on).map((event) => [event, null]));
}

/** A workflow that runs on a push to any branch also decides a pull request. */
function runsOf(triggers: Mapping): Run[] {
  const refs = {
    pull_request: 'refs/pull/1/merge',
    merge_group: 'refs/heads/gh-readonly-queue/main',
    push: 'refs/heads/a-change',
  };
  const runsForChange = (event: string): boolean => {
    if (event !== 'push')
      return textsOf(valueAt(triggers, event, 'types') ?? CODE_CHANGES).some((type) => CODE_CHANGES.includes(type));
    const branches = valueAt(triggers, event, 'branches') ?? (valueAt(triggers, event, 'tags') ? [] : '*');
    return !('pull_request' in triggers) && textsOf(branches).some((glob) => /^\*+$/.test(glob));
  };
  return Object.entries(refs)
    .filter(([event]) => event in triggers && runsForChange(event))
    .map(([event, ref]) => ({
      contexts: { github: { event_name: event, ref, ref_type: 'branch', workspace: '.' }, runner: { os: 'Linux' } },
      notRun: undefined,
    }));
}

function runsOfJob(id: string, workflow: Mapping, outer: readonly Run[]): Run[] {
  const job = recordOf(valueAt(workflow, 'jobs', id));
  const isRead = job['continue-on-error'] !== undefined && JSON.stringify(workflow).includes(`needs.${id}.`);
  const runs = outer.flatMap((run) =>
    combinationsOf(valueAt(job, 'strategy', 'matrix'), run.contexts).map((matrix) => {
      const contexts: Contexts = withEnv(withEnv({ ...run.contexts, matrix, env: {} }, workflow.env), job.env);
      const machine = interpolate(textsOf(valueAt(job, 'runs-on', 'labels') ?? job['runs-on']).join(' '), contexts);
      const system = /windows|macos/.exec(machine.replaceAll(/\$\{\w+\}/g, '').toLowerCase())?.[0] ?? 'linux';
      return { contexts, system, notRun: run.notRun ?? reasonNotToRun(job, contexts, isRead) };
    }),
  );
  // Some projects run their only checks on macOS, and those commands work on Linux too.
  const wanted = runs.some(({ system }) => system === 'linux') ? 'linux' : 'macos';
  return runs.map(({ contexts, system, notRun }) => ({
    contexts,
    notRun: notRun ?? (system === wanted ? undefined : 'it does not run on Linux'),
  }));
}

/** The lines of a step in each way that it runs. If it never does, they are those of the first way. */
function variantsOf(step: Mapping, scopes: readonly StepScope[]): TaskLine[][] {
  const variants = [
    ...new Map(scopes.map((scope) => linesOf(step, scope)).map((lines) => [JSON.stringify(lines), lines])).values(),
  ];
  const running = variants.filter((lines) => lines.some(({ notRun }) => notRun === undefined));
  return running.length > 0 ? running : variants.slice(0, 1);
}

function taskOf(
  name: string,
  job: Mapping,
  workflow: Mapping,
  runs: readonly Run[],
  { file, unread, load, spend }: WorkflowReading,
): Task {
  const shared = {
    env: { ...recordOf(workflow.env), ...recordOf(job.env) },
    defaults: { ...recordOf(valueAt(workflow, 'defaults', 'run')), ...recordOf(valueAt(job, 'defaults', 'run')) },
    checkout: checkoutOf(job),
    siblings: JSON.stringify(job),
    callers: [],
    load,
    spend,
  };
  const scopes = runs.map((run) => ({ ...shared, ...run, exported: {} }));
  const lines = listOf(job.steps).flatMap((step) => {
    const variants = variantsOf(recordOf(step), scopes);
    if (variants.length > MAX_VARIANTS)
      unread.push({
        file,
        reason: `a step of \`${name}\` has ${variants.length} forms in its matrix, and only ${MAX_VARIANTS} were read`,
      });
    return variants.slice(0, MAX_VARIANTS).flat();
  });
  return {
    kind: 'github',
    file,
    name,
    directory: '.',
    lines,
    hasServices: Object.keys(recordOf(job.services)).length > 0,
  };
}

/** The jobs of a called workflow are named as GitHub shows them, after the job that calls it. */
function tasksOf(
  workflow: Mapping,
  outer: readonly Run[],
  callers: readonly { id: string; file: string }[],
  reading: WorkflowReading,
): Task[] {
  return Object.entries(recordOf(workflow.jobs)).flatMap(([id, value]) => {
    const job = recordOf(value);
    const name = [...callers.map((caller) => caller.id), id].join('/');
    reading.spend(outer.length * 1000);
    const runs = runsOfJob(id, workflow, outer);
    const uses = scalarText(job.uses);
    if (uses === undefined) return [taskOf(name, job, workflow, runs, reading)];
    const file = uses.startsWith('./') ? projectPath('.', uses) : undefined;
    const called =
      file === undefined || callers.some((caller) => caller.file === file) ? undefined : reading.load(file);
    if (file === undefined || !called) {
      reading.unread.push({
        file: reading.file,
        reason: `its job \`${name}\` calls ${uses}, which cannot be read here`,
      });
      return [];
    }
    const declared = valueAt(called, 'on', 'workflow_call', 'inputs');
    const inner = runs.map(({ contexts, notRun }) => ({
      contexts: { ...contexts, inputs: inputsOf(declared, job.with, contexts) },
      notRun,
    }));
    return tasksOf(called, inner, [...callers, { id, file }], reading);
  });
}

function read(file: string, project: TaskSource): TaskFile {
  const workflow = mappingOf(file, project);
  const triggers = triggersOf(workflow);
  const runs = runsOf(triggers);
  if (runs.length === 0) {
    const reason = "it runs on `pull_request_target`, with the base branch's code and its secrets";
    return { tasks: [], unread: 'pull_request_target' in triggers ? [{ file, reason }] : [] };
  }
  if (!isRecord(workflow.jobs)) throw new UserError(`${file}: \`jobs\` must be a mapping. Fix it there.`);
  const loaded = new Map<string, Mapping | undefined>();
  const load = (other: string): Mapping | undefined => {
    if (!loaded.has(other)) loaded.set(other, hasFile(other, project) ? mappingOf(other, project) : undefined);
    return loaded.get(other);
  };
  const unread: Unread[] = [];
  return { tasks: tasksOf(workflow, runs, [], { file, unread, load, spend: workLimit(file) }), unread };
}

export const github: TaskReader = { kind: 'github', files: ['.github/workflows/*.{yml,yaml}'], read };
