import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { describe, expect, test } from 'vitest';

import { LEFTHOOK } from '../support/task-samples.ts';
import { readTasks } from '../support/tasks.ts';

const FILES = [
  'src/a.py',
  'src/gen/b.py',
  'src/lib/c.py',
  'tests/d.py',
  'web/e.ts',
  'web/f.json',
  'web/lib/g.ts',
  'bin/h.sh',
];
const read = (config: string | object, files = FILES) =>
  readTasks('pre-commit', {
    '.pre-commit-config.yaml': config,
    ...Object.fromEntries(files.map((file) => [file, ''])),
  });
const local = (hook: object, files = FILES) =>
  read({ repos: [{ repo: 'local', hooks: [{ id: 'it', language: 'system', ...hook }] }] }, files).texts.it;

const REMOTE = `repos:
  - repo: https://github.com/astral-sh/ruff-pre-commit
    rev: 0123abcd  # frozen: v0.6.1
    hooks:
      - { id: ruff, args: [--fix, --exit-non-zero-on-fix] }
      - { id: ruff, args: [--select, I], stages: [push] }
      - { id: ruff-format, stages: [manual] }
  - repo: https://github.com/pre-commit/mirrors-mypy.git
    rev: v1.11.0
    hooks: [{ id: mypy, files: ^src/, additional_dependencies: [types-six] }]
  - repo: https://example.com/other
    rev: v1
    hooks: [{ id: black }]
`;

describe('the pre-commit reader', () => {
  test('knows the usual remote hooks, and sets the others aside', () => {
    const { texts, task } = read(REMOTE);
    expect(texts).toEqual({
      ruff: ['ruff check --force-exclude .'],
      'ruff-2': ['ruff check --force-exclude --select I .'],
      'ruff-format': ['ruff format --force-exclude --check . (its only stage is manual)'],
      mypy: ['mypy --ignore-missing-imports --scripts-are-modules src'],
      black: ['black (only pre-commit can install it)'],
    });
    expect([task('ruff')?.requirements, task('mypy')?.requirements]).toEqual([
      ['ruff==0.6.1'],
      ['mypy==1.11.0', 'types-six'],
    ]);
  });

  test.each([
    [{ entry: 'uv run black', types: ['python'] }, 'uv run black --check .'],
    [{ entry: 'flake8', exclude: '(?x)^(\n src/gen/ # made\n | docs/)' }, 'flake8 src/a.py src/lib tests'],
    [{ entry: 'npx prettier --write', files: String.raw`\.ts$` }, "npx prettier --check '**/*.ts'"],
    [{ entry: 'shellcheck', types: ['shell'] }, 'shellcheck bin/*.sh'],
    [{ entry: 'npm run lint' }, 'npm run lint'],
    [{ entry: 'bin/h.sh "a b"', language: 'script', args: ['$x'], pass_filenames: false }, "./bin/h.sh 'a b' '$x'"],
    [{ entry: 'TODO', language: 'pygrep' }, 'it (only pre-commit can install it)'],
    [{ entry: 'gofmt -w', types: ['go'] }, 'gofmt -l (no file matches it)'],
    [{ entry: 'flake8', files: '(' }, 'flake8 (only pre-commit can read its `files` or `exclude` pattern)'],
  ])('gives a local hook the files that it would get: %j', (hook, line) => {
    expect(local(hook)).toEqual([line]);
  });

  test('gives no long list of files', () => {
    const many = Array.from({ length: 30 }, (_, index) => [`src/${index}/a.py`, `src/${index}/a.sh`]).flat();
    expect(local({ entry: 'flake8', exclude: '/7/' }, many)).toEqual(['flake8 src']);
    expect(local({ entry: 'shellcheck', types: ['shell'] }, many)).toEqual([
      "shellcheck $(git ls-files --cached --others --exclude-standard -- '*.sh')",
    ]);
  });

  test('understands a call, and refuses a broken file', () => {
    const { selected } = read(REMOTE);
    expect(selected('pre-commit run --color always -a')).toEqual(['ruff', 'mypy', 'black']);
    expect(selected('prek run ruff --files a b')).toEqual(['ruff', 'ruff-2']);
    expect(selected('pre-commit run --hook-stage push')).toContain('ruff-2');
    expect(selected('pre-commit install')).toBeUndefined();
    expect(() => read('repos: 1')).toThrow('`repos` must be a list');
  });
});

describe('an unknown program in a hook', () => {
  const PRINT = String.raw`printf '%s\n'`;
  const OLD = ['a.txt', 'gone.txt', 'a.py', 'gen/a.txt', 'web/a.txt', 'web/test_a.py'];
  const NEW = ['new/é b.txt', 'gen/b.txt', 'web/[a].txt', 'web/b.md', 'web/b.py', 'new/test_b.py'];
  const TEXTS = ['a.txt', 'new/é b.txt', 'web/[a].txt', 'web/a.txt'];

  /** What the first task prints once the project has changed. */
  function printed({ repo, tasks: [task] }: ReturnType<typeof readTasks>) {
    execFileSync('sh', ['-c', 'git init -q && git add .'], { cwd: repo.dir });
    rmSync(path.join(repo.dir, 'gone.txt'));
    mkdirSync(path.join(repo.dir, 'new'));
    for (const file of NEW) writeFileSync(path.join(repo.dir, file), '');
    const options = { cwd: path.join(repo.dir, task?.directory ?? ''), encoding: 'utf8' } as const;
    return execFileSync('bash', ['-o', 'pipefail', '-c', task?.lines[0]?.text ?? ''], options)
      .trim()
      .split('\n')
      .toSorted();
  }
  const lefthook = (job: object) =>
    readTasks('lefthook', {
      'lefthook.yml': { 'pre-commit': { commands: { it: job } } },
      'package.json': { scripts: { lint: 'eslint --fix' } },
      ...Object.fromEntries(OLD.map((file) => [file, ''])),
    });

  test.each([
    [{ files: String.raw`\.txt$`, exclude: '^gen/' }, TEXTS],
    [{ files: String.raw`^web/.*\.(txt|md)$` }, ['web/[a].txt', 'web/a.txt', 'web/b.md']],
    [{ files: '(^|/)test_', types: ['python'] }, ['new/test_b.py', 'web/test_a.py']],
    [{ files: String.raw`^a\.txt$` }, ['a.txt']],
    [{ entry: String.raw`bash -ec 'printf "%s\n" "$@"' --`, files: 'txt$', exclude: '^gen/' }, TEXTS],
  ])('gets from pre-commit the files that there are when it runs: %j', (hook, files) => {
    const hooks = [{ id: 'it', entry: PRINT, ...hook }];
    expect(printed(read({ repos: [{ repo: 'local', hooks }] }, OLD))).toEqual(files);
  });

  test.each([
    [{ glob: '*.txt', exclude: ['gen/*'] }, TEXTS],
    [{ glob: '*.txt', exclude: '^gen/' }, TEXTS],
    [{ glob: ['*.{txt,md}'], root: 'web/' }, ['[a].txt', 'a.txt', 'b.md']],
  ])('gets from lefthook the files that there are when it runs: %j', (job, files) => {
    expect(printed(lefthook({ run: `/usr/bin/${PRINT} "{staged_files}"`, ...job }))).toEqual(files);
  });

  test.each([
    [{ run: 'npx eslint --fix {staged_files}', stage_fixed: true }, ['npx eslint --fix .']],
    [{ run: 'npm run lint -- {all_files}', stage_fixed: true }, ['npm run lint -- .']],
    [{ run: './lint', stage_fixed: true }, ['./lint (it rewrites files)']],
    [{ run: 'shellcheck {files} && ./a', stage_fixed: true }, ['shellcheck . && true', './a (it rewrites files)']],
    [{ run: './lint {push_files}', glob: '*.go' }, ['./lint (no file matches it)']],
    [{ run: 'a | b {files}' }, ['a | b {files} (only lefthook can give it its files)']],
  ])('is told apart from a known tool in lefthook: %j', (job, lines) => {
    expect(lefthook(job).texts.it).toEqual(lines);
  });
});

describe('the lefthook reader', () => {
  test('reads the commands, scripts and jobs of the hooks that check', () => {
    const { texts, task, selected } = readTasks('lefthook', { 'lefthook.yml': LEFTHOOK });
    expect(texts).toEqual({
      lint: ['echo lint .'],
      off: ['echo off (lefthook skips it)'],
      'check.sh': ['sh .lefthook/pre-commit/check.sh'],
      'lint-2': ['echo pushed'],
    });
    expect(task('lint')).toMatchObject({ directory: 'web', lines: [{ env: { MODE: 'ci' } }] });
    expect(task('lint-2')?.directory).toBe('web');
    expect([
      selected('lefthook run pre-push'),
      selected('lefthook run pre-commit --command lint'),
      selected('lefthook install'),
    ]).toEqual([['lint-2'], ['lint'], undefined]);
  });

  test.each([
    ['.lefthook.toml', 'extends = ["a.yml"]\n[pre-push.commands.a]\nrun = "b"'],
    ['.config/lefthook.json', { extends: ['a.yml'], 'pre-push': { commands: { a: { run: 'b' } } } }],
  ])('reads %s, and names what it extends', (file, text) => {
    expect(readTasks('lefthook', { [file]: text })).toMatchObject({
      texts: { a: ['b'] },
      reasons: [expect.stringContaining('`extends`')],
    });
  });
});
