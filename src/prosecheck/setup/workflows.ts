import { shellWord } from '../../lib/text.ts';

/** The workflows pin the version of Claude Code with which the judge's confinement was tested. */
const CLAUDE_CODE = '@anthropic-ai/claude-code@2.1.358';
const SARIF_FILE = 'prosecheck.sarif';

export type WorkflowKind = 'full' | 'incremental' | 'hash-check';

export interface WorkflowInputs {
  /** The project, from the top of the repository; empty when it is the top. */
  readonly directory: string;
  /** Where the vendored package is, from the top of the repository. */
  readonly runtimeDir: string;
  readonly uploadsSarif: boolean;
}

interface Workflow {
  readonly on: object;
  readonly flags: string;
}

const PULL_REQUEST = { pull_request: {} };

const WORKFLOWS: Readonly<Record<WorkflowKind, Readonly<Record<string, Workflow>>>> = {
  full: { prosecheck: { on: { push: { branches: ['**'] } }, flags: '--last-run-read 0' } },
  incremental: {
    'prosecheck-incremental': { on: PULL_REQUEST, flags: '--last-run-read 1' },
    'prosecheck-merge-queue': { on: { merge_group: {} }, flags: '--last-run-read 0' },
  },
  'hash-check': { 'prosecheck-hash-check': { on: PULL_REQUEST, flags: '--hash-check' } },
};

function jobOf({ on, flags }: Workflow, isJudging: boolean, inputs: WorkflowInputs): object {
  const uploads = isJudging && inputs.uploadsSarif && !('merge_group' in on);
  const checkout = {
    // The last run saw the branch itself, and not the merge that GitHub makes of a pull request.
    ...(on === PULL_REQUEST && { ref: '${{ github.event.pull_request.head.sha }}' }),
    ...(isJudging && { 'fetch-depth': 0 }),
    'persist-credentials': false,
  };
  const report = uploads ? ` --format sarif --output "$RUNNER_TEMP/${SARIF_FILE}"` : '';
  const lint = {
    name: 'Check the rules',
    ...(inputs.directory && { 'working-directory': inputs.directory }),
    run: `node "$RUNNER_TEMP/package/dist/prosecheck.js" lint ${flags}${report}`,
    ...(isJudging && { env: { ANTHROPIC_API_KEY: '${{ secrets.ANTHROPIC_API_KEY }}' } }),
  };
  const upload = {
    if: '${{ !cancelled() }}',
    uses: 'github/codeql-action/upload-sarif@v4',
    with: { sarif_file: `\${{ runner.temp }}/${SARIF_FILE}`, category: 'prosecheck' },
  };
  return {
    'runs-on': 'ubuntu-latest',
    'timeout-minutes': 30,
    permissions: { contents: 'read', ...(uploads && { actions: 'read', 'security-events': 'write' }) },
    steps: [
      { uses: 'actions/checkout@v5', with: checkout },
      { uses: 'actions/setup-node@v6', with: { 'node-version': 24, 'package-manager-cache': false } },
      {
        name: "Unpack this repository's own copy of prosecheck",
        run: `tar -xzf ./${shellWord(inputs.runtimeDir)}/checkride-*.tgz -C "$RUNNER_TEMP"`,
      },
      ...(isJudging ? [{ name: 'Install Claude Code', run: `npm install --global ${CLAUDE_CODE}` }] : []),
      lint,
      ...(uploads ? [upload] : []),
    ],
  };
}

/**
 * Returns each workflow with its path from the top of the repository. The jobs share a name, so that one required check
 * covers both a pull request and the merge queue.
 */
export function workflowsFor(kind: WorkflowKind, inputs: WorkflowInputs): [file: string, workflow: object][] {
  return Object.entries(WORKFLOWS[kind]).map(([name, workflow]) => [
    `.github/workflows/${name}.yml`,
    { name, on: workflow.on, jobs: { prosecheck: jobOf(workflow, kind !== 'hash-check', inputs) } },
  ]);
}
