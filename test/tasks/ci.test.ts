import { describe, expect, test } from 'vitest';

import type { Files } from '../support/project.ts';
import { multiplying, readTasks } from '../support/tasks.ts';

const workflow = (text: string | object, others: Files = {}) =>
  readTasks('github', { '.github/workflows/ci.yml': text, ...others });
const job = (settings: object, others: Files = {}) => workflow({ on: 'pull_request', jobs: { it: settings } }, others);
const NEVER = 'a (it does not run for a pull request on Linux)';

describe('the GitHub reader', () => {
  test.each([
    [['push', 'pull_request'], 1, 0],
    [{ merge_group: null }, 1, 0],
    [{ pull_request: { types: ['closed', 'labeled'] } }, 0, 0],
    ['pull_request_target', 0, 1],
    [{ push: { tags: ['v*'] } }, 0, 0],
    ['push', 1, 0],
  ])('reads a workflow only if a pull request starts it: %j', (on, tasks, unread) => {
    const found = workflow({ on, jobs: { it: { steps: [{ run: 'a' }] } } });
    expect([found.tasks.length, found.reasons.length]).toEqual([tasks, unread]);
  });

  test('fills in directories, variables and the matrix', () => {
    const { task } = workflow(`on: pull_request
env: { A: 1, FORCE_COLOR: 1, TOKEN: '\${{ secrets.TOKEN }}' }
defaults: { run: { working-directory: web } }
jobs:
  it:
    runs-on: \${{ matrix.os }}
    services: { db: { image: postgres } }
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest]
        part: [a, b, c]
        exclude: [{ part: c }]
        include: [{ os: windows-latest, part: d }]
    steps:
      - uses: actions/checkout@v4
      - { name: Lint, run: 'lint \${{ env.A }} \${{ github.workspace }} \${{ github.sha }}', env: { A: 2 } }
      - { run: test, working-directory: 'apps/\${{ matrix.part }}' }
`);
    expect(task('it')).toMatchObject({ hasServices: true });
    expect(task('it')?.lines).toEqual([
      { text: 'lint 2 .. ${github_sha}', name: 'Lint', directory: 'web', env: { A: '2' } },
      { text: 'test', directory: 'apps/a', env: { A: '1' } },
      { text: 'test', directory: 'apps/b', env: { A: '1' } },
    ]);
  });

  test.each([
    [{ if: 'failure()' }, NEVER],
    [{ if: "${{ vars.A && startsWith(github.ref, 'refs/tags/') }}" }, NEVER],
    [{ if: "runner.os == 'Windows'" }, NEVER],
    [{ if: "github.event_name == 'push' || vars.A" }, 'a'],
    [{ if: '!cancelled()' }, 'a'],
    [{ if: 'not an expression (' }, 'a'],
    [{ 'continue-on-error': true }, 'a (CI lets it fail)'],
    [{ 'continue-on-error': true, id: 'read' }, 'a'],
    [{ shell: 'pwsh' }, 'a (its shell is pwsh)'],
    [{ shell: 'bash -l {0}' }, 'a'],
    [{ uses: 'psf/black@stable', with: { src: 'src' } }, 'black --check --diff src'],
    [{ uses: 'pre-commit/action@v3' }, 'pre-commit run --all-files'],
    [{ uses: 'a/setup-xvfb@v1', with: { run: 'b' } }, 'a/setup-xvfb@v1 (it is a GitHub action)'],
    [{ uses: 'some/other@v1' }, 'some/other@v1 (it is a GitHub action)'],
  ])('reads a step with %j', (step, line) => {
    expect(
      job({
        steps: [
          { run: 'a', ...step },
          { if: "steps.read.outcome == 'failure'", run: 'exit 1' },
        ],
      }).texts.it?.[0],
    ).toBe(line);
  });

  test('gives later steps what a step adds to GITHUB_ENV', () => {
    const steps = [
      { run: 'echo "A=1 2" >> "$GITHUB_ENV"\necho B=$(date) >> $GITHUB_ENV' },
      { run: '{\n  echo C=3\n  echo D=4\n} >> "${GITHUB_ENV}"' },
      { run: 'echo E=5 >> $GITHUB_ENV', if: 'failure()' },
      { run: 'lint ${{ env.C }}', env: { D: 'own' } },
    ];
    const lines = job({ env: { B: 'old' }, steps }).task('it')?.lines;
    expect([lines?.[0]?.env, lines?.at(-1)?.env]).toEqual([{ B: 'old' }, { A: '1 2', C: '3', D: 'own' }]);
    expect(lines?.at(-1)?.text).toBe('lint 3');
  });

  test('keeps a job that runs only on macOS, but not one for Windows', () => {
    const on = (machine: string) => job({ 'runs-on': machine, steps: [{ run: 'a' }] }).texts.it;
    expect([on('macos-latest'), on('windows-latest')]).toEqual([['a'], ['a (it does not run on Linux)']]);
  });

  test('follows local workflows and actions with their inputs, and names the others', () => {
    const { texts, reasons } = job(
      { uses: './.github/workflows/called.yml', with: { part: 'api' } },
      {
        '.github/workflows/called.yml': {
          on: { workflow_call: { inputs: { part: {} } } },
          jobs: {
            lint: { steps: [{ uses: './lint', with: { path: '${{ inputs.part }}' } }] },
            far: { uses: 'a/b/.github/workflows/c.yml@v1' },
            loop: { uses: './.github/workflows/called.yml' },
          },
        },
        'lint/action.yml': {
          inputs: { flag: { default: '-x' } },
          runs: { steps: [{ run: 'lint ${{ inputs.flag }} ${{ inputs.path }}' }, { uses: './lint' }] },
        },
      },
    );
    expect(texts).toEqual({ 'it/lint': ['lint -x api', './lint (it is a GitHub action)'] });
    expect(reasons).toEqual([expect.stringContaining('`it/far`'), expect.stringContaining('`it/loop`')]);
  });

  test('says when it cuts a matrix short', () => {
    const { texts, reasons } = job({
      strategy: { matrix: { n: [...Array(25).keys()] } },
      steps: [{ run: 'a ${{ matrix.n }}' }],
    });
    expect([texts.it?.length, reasons]).toEqual([20, [expect.stringContaining('25 forms')]]);
  });

  test.each([
    'on: [',
    'a: &a [*a]',
    `a0: &a0 x\n${multiplying((level, previous) => `a${level}: &a${level} [${`*a${previous},`.repeat(10)}]`)}`,
  ])('refuses broken YAML (%#)', (text) => {
    expect(() => workflow(text)).toThrow(/^\.github\/workflows\/ci\.yml:\d+: invalid YAML/);
  });
});

describe('the GitLab reader', () => {
  test('names an after_script, and a command that YAML reads as a map', () => {
    const { texts, reasons } = readTasks('gitlab', {
      '.gitlab-ci.yml': 'after_script: [b]\nit:\n  script:\n    - a\n    - lint --format: x\n',
    });
    expect(texts.it).toEqual(['a', expect.stringMatching(/^b \(.*after_script/)]);
    expect(reasons).toEqual([expect.stringContaining('lint --format')]);
  });

  test('puts a job together from all that it builds on', () => {
    const { texts, task, reasons } = readTasks('gitlab', {
      '.gitlab-ci.yml': `spec:
  inputs: { flag: { default: -x } }
---
include: [/ci/base.yml, { template: Security.yml }]
variables: { PART: web }
default: { before_script: [cd $PART] }
.db: &db { services: [postgres] }
test:
  <<: *db
  extends: .base
  script: [!reference [.base, script], 'test $[[ inputs.flag ]] $OTHER']
far: { extends: .remote }
`,
      'ci/base.yml': 'include: .gitlab-ci.yml\n.base: { variables: { A: 1 }, script: [generate] }',
    });
    expect(texts).toEqual({ test: ['cd web\ngenerate\ntest -x $OTHER'] });
    expect(task('test')).toMatchObject({ hasServices: true, lines: [{ env: { PART: 'web', A: '1' } }] });
    expect(reasons).toEqual([expect.stringContaining('Security.yml'), expect.stringContaining('.remote')]);
  });

  test.each([
    [{ when: 'manual' }, false],
    [{ allow_failure: true }, false],
    [{ environment: 'live' }, false],
    [{ only: ['tags', 'main'] }, false],
    [{ only: { refs: ['merge_requests'] } }, true],
    [{ rules: [{ if: '$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH || $CI_COMMIT_TAG =~ /^v/' }] }, false],
    [{ rules: [{ if: '$CI_PIPELINE_SOURCE == "merge_request_event"' }] }, true],
    [{ rules: [{ if: '$SKIP', when: 'never' }, { changes: ['a'] }] }, true],
    [{ rules: [{ when: 'never' }, { when: 'always' }] }, false],
  ])('knows whether a merge request must pass a job with %j', (settings, runs) => {
    const { texts } = readTasks('gitlab', { '.gitlab-ci.yml': { it: { script: 'a', ...settings } } });
    expect(texts.it).toEqual([expect.stringMatching(runs ? /^a$/ : /^a \(/)]);
  });
});

describe('files that no reader understands', () => {
  test.each([
    ['api/noxfile.py', '', 1],
    ['lefthook-local.yml', '', 1],
    ['.config/lefthook-local.toml', '', 1],
    ['Taskfile.yml', '', 1],
    ['.circleci/config.yml', '', 1],
    ['tasks.py', 'from invoke import task', 1],
    ['app/tasks.py', 'from celery import task', 0],
    [
      'pyproject.toml',
      '[tool.poe.tasks]\n[tool.hatch.envs.default.scripts]\n[tool.pdm.scripts]\n[tool.taskipy.tasks]',
      4,
    ],
    ['pyproject.toml', '[tool.hatch.build]', 0],
    ['mise.toml', '[tasks.lint]', 1],
    ['mise.toml', '[tools]', 0],
  ])('names %s if it holds tasks (%#)', (file, text, count) => {
    expect(readTasks(undefined, { [file]: text }).reasons).toHaveLength(count);
  });
});
