import { stringify } from 'yaml';

/** A line to run, or a whole step. */
type Step = string | object;

const setupNode = { uses: 'actions/setup-node@v5', with: { 'node-version': 24 } };
export const NPM_STEPS: Step[] = [setupNode, 'npm ci'];
export const PNPM_STEPS: Step[] = [{ uses: 'pnpm/action-setup@v4' }, setupNode, 'pnpm install --frozen-lockfile'];

/** A workflow for pull requests, in which each job checks out, sets up, and then takes its own steps. */
export function workflow(setup: Step[], jobs: Record<string, Step[]>) {
  const entries = Object.entries(jobs).map(([name, own]) => {
    const steps = [{ uses: 'actions/checkout@v5' }, ...setup, ...own];
    return [name, { 'runs-on': 'ubuntu-latest', steps: steps.map((run) => (typeof run === 'string' ? { run } : run)) }];
  });
  const document = {
    name: 'CI',
    on: { push: { branches: ['main'] }, pull_request: {} },
    jobs: Object.fromEntries(entries),
  };
  return { '.github/workflows/ci.yml': stringify(document, { aliasDuplicateObjects: false }) };
}
