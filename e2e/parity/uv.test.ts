import { describeParity } from './support/scenario.ts';
import type { Subject } from './support/subject.ts';
import { UV } from './support/toolchains.ts';
import { workflow } from './support/workflow.ts';

const MEMBER = `[project]
name = "calc"
version = "0.1.0"
requires-python = ">=3.13"

[dependency-groups]
dev = ["mypy==2.5.0", "pytest==9.2.0", "ruff==0.16.9"]

[build-system]
requires = ["uv_build>=0.12.21,<0.13"]
build-backend = "uv_build"

[tool.mypy]
strict = true

[tool.ruff.lint]
select = ["E", "F", "I"]

[tool.pytest.ini_options]
testpaths = ["tests"]
`;

const addTest = (sum: number) => `from calc import add\n\n\ndef test_add() -> None:\n    assert add(1, 2) == ${sum}\n`;
const inMember = (run: string) => ({ run, 'working-directory': 'packages/calc' });

const subject: Subject = {
  toolchain: UV,
  files: {
    '.gitignore': '.venv\n__pycache__\ndist\n',
    'pyproject.toml': '[tool.uv.workspace]\nmembers = ["packages/*"]\n',
    'packages/calc/pyproject.toml': MEMBER,
    'packages/calc/src/calc/__init__.py': 'def add(a: int, b: int) -> int:\n    return a + b\n',
    'packages/calc/tests/test_add.py': addTest(3),
    ...workflow([{ uses: 'astral-sh/setup-uv@v7' }, UV.install], {
      lint: ['uv run ruff check .', 'uv run ruff format --check .', 'uv run mypy src'].map(inMember),
      test: [inMember('uv run pytest')],
      build: ['uv build --all-packages'],
    }),
  },
  commands: {
    type: 'cd packages/calc && uv run mypy src',
    lint: 'cd packages/calc && uv run ruff check .',
    format: 'cd packages/calc && uv run ruff format --check .',
    test: 'cd packages/calc && uv run pytest',
    build: 'uv build --all-packages',
  },
  faults: {
    type: { files: { 'packages/calc/src/calc/planted_type.py': 'ONE: int = "1"\n' } },
    lint: { files: { 'packages/calc/src/calc/planted_lint.py': 'import os\n' } },
    format: { files: { 'packages/calc/src/calc/planted_format.py': 'THREE   =   3\n' } },
    test: { files: { 'packages/calc/tests/test_planted_test.py': addTest(4) } },
    // The editable install still works, but the wheel is built from a source archive that lacks the code.
    build: {
      files: { 'packages/calc/pyproject.toml': `${MEMBER}\n[tool.uv.build-backend]\nsource-exclude = ["*.py"]\n` },
      shows: /Expected a Python module/,
    },
  },
};

describeParity('a uv workspace', subject, { isQuick: true });
