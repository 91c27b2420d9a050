import type { Block, Inputs } from '../../model.ts';

/** A reviewer puts this label on a pull request to accept what `guard` found. */
const ACCEPT_LABEL = 'checks-change-accepted';

/** The GitHub Actions workflow. `checkride` gives the shell words that start the project's own copy. */
export function workflow(checkride: (inputs: Inputs) => string): Block {
  return {
    assemble: ({ ciSteps }, inputs) => {
      if (!inputs.ci) return [];
      const steps = [
        { uses: 'actions/checkout@v5', with: { 'fetch-depth': 0, 'persist-credentials': false } },
        ...ciSteps,
        { name: 'Check', run: `${checkride(inputs)} --strict` },
        {
          name: `No check is weakened, unless a reviewer adds the label ${ACCEPT_LABEL}`,
          if: `github.event_name == 'pull_request' && !contains(github.event.pull_request.labels.*.name, '${ACCEPT_LABEL}')`,
          run: `${checkride(inputs)} guard --base "origin/$GITHUB_BASE_REF"`,
        },
      ];
      const data = {
        name: 'Check',
        on: {
          push: { branches: ['main', 'master'] },
          pull_request: { types: ['opened', 'synchronize', 'reopened', 'labeled', 'unlabeled'] },
        },
        permissions: { contents: 'read' },
        jobs: { check: { 'runs-on': 'ubuntu-latest', 'timeout-minutes': 30, steps } },
      };
      return [{ path: '.github/workflows/check.yml', data }];
    },
  };
}
