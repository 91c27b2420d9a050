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
