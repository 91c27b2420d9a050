import path from 'node:path';

import { WORKFLOWS_DIR } from '../../../src/model/names.ts';
import type { Block, Inputs, Table, WorkflowChoices } from '../../model.ts';
import { serialize } from '../../serialize.ts';

/** A reviewer puts this label on a pull request to accept what `guard` found. */
const ACCEPT_LABEL = 'checks-change-accepted';

const DEFAULTS: WorkflowChoices = { file: `${WORKFLOWS_DIR}/check.yml`, directory: '.', pins: {} };

/** The workflow has no `${{ }}` of its own, so any is in a name of the user's, which GitHub must not evaluate. */
function asText(data: Table): unknown {
  return JSON.parse(JSON.stringify(data).replaceAll('${{', () => "${{ '${{' }}"));
}

function withPins(text: string, pins: WorkflowChoices['pins']): string {
  return text.replaceAll(/(?<=uses: )(\S+)@v\d+$/gm, (whole, name: string) =>
    pins[name] ? `${name}@${pins[name]}` : whole,
  );
}

/** The GitHub Actions workflow. `checkride` gives the shell words that start the project's own copy. */
export function workflow(checkride: (inputs: Inputs) => string): Block {
  return {
    assemble: ({ ciSteps, laterCiSteps }, inputs) => {
      if (!inputs.ci) return [];
      const { file, directory, pins, header } = inputs.workflow ?? DEFAULTS;
      const steps = [
        { uses: 'actions/checkout@v5', with: { 'fetch-depth': 0, 'persist-credentials': false } },
        ...ciSteps,
        // Adoption makes a build that no check needs run on request.
        { name: 'Check', run: `${checkride(inputs)} --strict${inputs.workflow ? ' --include build' : ''}` },
        ...laterCiSteps,
        // Only adding the label accepts, so a later push is judged again.
        {
          name: `No check is weakened, unless a reviewer adds the label ${ACCEPT_LABEL}`,
          if: `github.event_name == 'pull_request' && !(github.event.action == 'labeled' && github.event.label.name == '${ACCEPT_LABEL}')`,
          run: `${checkride(inputs)} guard --base "origin/$GITHUB_BASE_REF"`,
        },
      ];
      // A required check is known by the name of its job, so two workflows must not share one.
      const job = path.basename(file, '.yml');
      const defaults = directory === '.' ? undefined : { run: { 'working-directory': directory } };
      const data = {
        name: job.replace(/^c/, 'C'),
        on: {
          push: { branches: ['main', 'master'] },
          pull_request: { types: ['opened', 'synchronize', 'reopened', 'labeled', 'unlabeled'] },
          merge_group: {},
        },
        permissions: { contents: 'read' },
        jobs: { [job]: { 'runs-on': 'ubuntu-latest', 'timeout-minutes': 30, defaults, steps } },
      };
      return [{ path: file, text: (header ? `${header}\n` : '') + withPins(serialize(file, asText(data)), pins) }];
    },
  };
}
