import fs from 'node:fs';
import path from 'node:path';

import type { TestContext } from 'vitest';

import { type Files, Project, project } from '../../test/support/project.ts';
import { miseTools } from './mise.ts';
import { mustRun, provisionOnce, TOOL_CACHE } from './provision.ts';

const TOOLCHAIN = { uv: '0.12.21', python: '3.13.15' };
const TOOLS = ['ruff==0.16.9', 'mypy==2.5.0', 'basedpyright==1.40.2', 'pytest==9.2.0', 'pytest-cov==7.1.0'];
const pyprojectWith = (tools: string[]) =>
  `[project]\nname = "demo"\nversion = "0.1.0"\nrequires-python = ">=3.13"\n\n[dependency-groups]\ndev = ${JSON.stringify(tools)}\n`;
export const PYPROJECT = pyprojectWith(TOOLS);
export const SOURCE = 'def double(n: int) -> int:\n    return n * 2\n';
export const TEST = 'from demo import double\n\n\ndef test_double() -> None:\n    assert double(3) == 6\n';

/** A project with a real `uv.lock`, whose `.venv` is a link to one that uv synced. */
export async function uvProject(context: TestContext, files: Files = {}, tools = TOOLS) {
  const { onPath } = await miseTools(context, TOOLCHAIN);
  const synced = await provisionOnce(path.join(TOOL_CACHE, `uv-${tools.join('-')}`), async (empty) => {
    await mustRun(
      new Project(empty).write({ 'pyproject.toml': pyprojectWith(tools) }),
      ['uv', 'sync', '--no-python-downloads', '--no-cache'],
      { env: onPath },
    );
  });
  const demo = project({
    'pyproject.toml': pyprojectWith(tools),
    'uv.lock': fs.readFileSync(path.join(synced, 'uv.lock')),
    '.gitignore': '.venv\n',
    'demo.py': SOURCE,
    'test_demo.py': TEST,
    ...files,
  });
  fs.symlinkSync(path.join(synced, '.venv'), demo.path('.venv'));
  return demo.commit();
}

/** An edit of the same size that keeps the file's time, as one made within a second of the last seems to. */
export function editUnseen(demo: Project, source: string) {
  const { atime, mtime } = fs.statSync(demo.path('demo.py'));
  fs.utimesSync(demo.write({ 'demo.py': source }).path('demo.py'), atime, mtime);
  return demo;
}

/** Installs packages in an environment of their own, and gives its directory. */
export async function pipTools(context: TestContext, packages: string[]) {
  const { onPath } = await miseTools(context, TOOLCHAIN);
  const filled = await provisionOnce(path.join(TOOL_CACHE, `pip-${packages.join('-')}`), async (empty) => {
    const place = new Project(empty);
    await mustRun(place, ['uv', 'venv', '--no-python-downloads'], { env: onPath });
    await mustRun(place, ['uv', 'pip', 'install', '--no-cache', ...packages], { env: onPath });
  });
  return path.join(filled, '.venv');
}

/** A project with no lock, whose `.venv` is a link to one that has these packages. */
export async function pipProject(context: TestContext, packages: string[], files: Files) {
  const demo = project({ 'pyproject.toml': '', '.gitignore': '.venv\nbuild\n_made.py\n', ...files });
  fs.symlinkSync(await pipTools(context, packages), demo.path('.venv'));
  return demo.commit();
}
