export const JUSTFILE = `set shell := ["bash", "-cu"]
import 'more.just'
import? 'absent.just'
alias t := test
export MODE := "ci"
tool := env('NO_SUCH_VARIABLE', "py") + 'test' # comment
place := if tool == "pytest" {
  "src" / "a"
} else { "b" }

# Checks everything.
[group('ci')]
check: lint (test "-x") && report

@test flags='-q' *rest:
    {{ tool }} {{flags}} \\
        {{place}} {{rest}}

    # A comment.
    @echo '{{{{kept}}'

[windows]
report:
    dir

[unix]
report:
    -coverage report
`;

export const MORE_JUST = 'lint:\n\truff check .';

export const TOX_INI = `[tox]
envlist = py3{11,12}-django{4,5}, lint
labels = static = lint, types

[base]
paths = src tests

[testenv]
deps =
    django4: Django<5
    django5: Django>=5  # the newest
    -rdev.txt
extras = fast, cli
dependency_groups = test
setenv =
    LEVEL = {env:NO_SUCH_VARIABLE:2}
commands_pre = {envpython} gen.py
commands =
    !lint: pytest -k "a or b" --level={env:LEVEL} \\
        {posargs:tests}
    lint: flake8 {[base]paths} *.py

[testenv:{types,docs}]
changedir = docs
commands_pre =
commands =
    types: - mypy ../src
    docs: sphinx-build . out
`;

export const LEFTHOOK = `templates:
  say: echo
pre-commit:
  commands:
    lint:
      root: web/
      env: { MODE: ci }
      run: '{say} lint {staged_files}'
    off: { run: echo off, skip: true }
  scripts:
    check.sh: { runner: sh }
pre-push:
  jobs:
    - root: web/
      group:
        jobs:
          - { name: lint, run: echo pushed }
commit-msg:
  commands:
    message: { run: echo message }
`;
