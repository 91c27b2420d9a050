import { describeParity } from './support/scenario.ts';
import type { Subject } from './support/subject.ts';
import { PIP } from './support/toolchains.ts';
import { workflow } from './support/workflow.ts';

const viewTest = (status: number) => `from django.test import TestCase


class IndexTests(TestCase):
    def test_status(self):
        self.assertEqual(self.client.get("/").status_code, ${status})
`;

const subject: Subject = {
  toolchain: PIP,
  files: {
    '.gitignore': '.venv\n.tox\n__pycache__\ndb.sqlite3\n/staticfiles\n',
    'requirements.txt': 'Django==5.2.20\n',
    'requirements-dev.txt': '-r requirements.txt\nblack==26.12.0\nflake8==7.5.0\nmypy==2.5.0\ntox==4.71.1\n',
    'tox.ini': `[tox]
envlist = py, typecheck, build
skipsdist = true

[testenv]
deps = -r requirements.txt
commands = python manage.py test {posargs}

[testenv:typecheck]
deps = mypy==2.5.0
commands = mypy --ignore-missing-imports polls

[testenv:build]
commands = python manage.py collectstatic --noinput
`,
    '.pre-commit-config.yaml': `repos:
  - repo: https://github.com/psf/black-pre-commit-mirror
    rev: 26.12.0
    hooks:
      - id: black
  - repo: https://github.com/pycqa/flake8
    rev: 7.5.0
    hooks:
      - id: flake8
        args: [--max-line-length=88]
`,
    'manage.py': `#!/usr/bin/env python
import os
import sys

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    execute_from_command_line(sys.argv)
`,
    'config/__init__.py': '',
    'config/settings.py': `from pathlib import Path

BASE_DIR = Path(__file__).resolve().parent.parent
SECRET_KEY = "for-development"
INSTALLED_APPS = ["django.contrib.staticfiles", "polls"]
ROOT_URLCONF = "config.urls"
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": BASE_DIR / "db.sqlite3",
    }
}
STATIC_URL = "static/"
STATIC_ROOT = BASE_DIR / "staticfiles"
STORAGES = {
    "staticfiles": {
        "BACKEND": "django.contrib.staticfiles.storage.ManifestStaticFilesStorage",
    }
}
`,
    'config/urls.py': `from django.urls import path

from polls import views

urlpatterns = [path("", views.index)]
`,
    'polls/__init__.py': '',
    'polls/views.py': `from django.http import HttpRequest, HttpResponse


def index(request: HttpRequest) -> HttpResponse:
    return HttpResponse("Hello")
`,
    'polls/tests.py': viewTest(200),
    'polls/static/polls/site.css': 'body {\n  margin: 0;\n}\n',
    ...workflow([{ uses: 'actions/setup-python@v6', with: { 'python-version': '3.13' } }], {
      lint: ['pip install pre-commit', 'pre-commit run --all-files'],
      test: ['pip install tox', 'tox'],
    }),
  },
  commands: {
    type: '.venv/bin/tox -e typecheck',
    // pre-commit would clone its hooks from GitHub, so these are the commands that they run.
    lint: ".venv/bin/flake8 --max-line-length=88 $(git ls-files '*.py')",
    format: ".venv/bin/black --check $(git ls-files '*.py')",
    test: '.venv/bin/tox -e py',
    build: '.venv/bin/tox -e build',
  },
  faults: {
    type: { files: { 'polls/planted_type.py': 'ONE: int = "1"\n' } },
    lint: { files: { 'polls/planted_lint.py': 'import os\n' } },
    // flake8 minds spacing, but not quotes.
    format: { files: { 'polls/planted_format.py': "NAME = 'polls'\n" } },
    test: { files: { 'polls/test_planted_test.py': viewTest(404) } },
    build: { files: { 'polls/static/polls/site.css': 'body {\n  background: url("planted-build.png");\n}\n' } },
  },
};

describeParity('Django with tox and pre-commit', subject);
