import fs from 'node:fs';

import { describe, test, type TestContext } from 'vitest';

import { expectSteps } from '../../test/support/loads.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { type Files, project } from '../../test/support/project.ts';
import { uvProject } from '../support/python.ts';

const OTHERS = ['black==26.12.0', 'isort==9.0.2', 'flake8==7.5.0', 'pylint==4.2.2', 'pyright==1.1.414', 'ty==1.5.0'];
const SITE = '.venv/lib/python3.13/site-packages';
const INNER = `${SITE}/dep/inner.py`;
const DEPENDENCY = {
  [`${SITE}/dep/py.typed`]: '',
  [`${SITE}/dep/__init__.py`]: 'from .inner import (\n    job as job,\n)\n',
  [INNER]: 'def job(n: int) -> None:\n    print(n)\n',
};

/** A project with an environment of its own, which a test may edit. Its files are hard links, so only new ones may be. */
async function projectFor(context: TestContext, slot: string, tool: string, files: Files = {}) {
  const demo = await uvProject(
    context,
    {
      'checkride.config.json': { checks: { [slot]: tool } },
      'demo.py': '"""Demo."""\n\nfrom dep import job\n\njob(1)\n',
      ...files,
    },
    OTHERS.some((pin) => pin.startsWith(`${tool}=`)) ? OTHERS : undefined,
  );
  const shared = fs.realpathSync(demo.path('.venv'));
  await demo.remove('.venv').remove('test_demo.py').run(['cp', '-al', shared, '.venv']);
  const script = fs.readFileSync(demo.path(`.venv/bin/${tool}`));
  if (script.subarray(0, 2).toString() === '#!')
    demo
      .remove(`.venv/bin/${tool}`)
      .write({ [`.venv/bin/${tool}`]: script.toString().replaceAll(shared, demo.path('.venv')) });
  return demo.write(DEPENDENCY);
}

const CHECKERS = [
  ['types', 'ty'],
  ['types', 'mypy'],
  ['types', 'pyright'],
  ['types', 'basedpyright'],
  ['lint', 'pylint'],
];

test.for(IS_LONG_RUN ? CHECKERS : CHECKERS.slice(0, 1))(
  '%s: %s runs again after an edit in site-packages',
  async ([slot, tool], t) => {
    const demo = await projectFor(t, slot, tool);
    const editUnseen = () => {
      const { atime, mtime } = fs.statSync(demo.path(INNER));
      fs.utimesSync(demo.write({ [INNER]: 'def job(      ) -> None:\n    print(1)\n' }).path(INNER), atime, mtime);
    };
    await expectSteps(demo, slot, [
      [{ [`${SITE}/dep/unused.py`]: '' }, 'cached'],
      [editUnseen, 1],
    ]);
  },
);

describe.runIf(IS_LONG_RUN)('a check runs again after an edit of', () => {
  test('a stub that is generated beside a module', async (t) => {
    await expectSteps(await projectFor(t, 'types', 'ty'), 'types', [
      [{ [`${INNER}i`]: 'def job() -> None: ...\n' }, 1],
    ]);
  });

  test("what mypy's plugin imports, which its own cache overlooks", async (t) => {
    const plugin = `from mypy.plugin import Plugin
import helper

def check(ctx):
    if helper.IS_STRICT:
        ctx.api.fail("No jobs", ctx.context)
    return ctx.default_return_type

class Jobs(Plugin):
    def get_function_hook(self, fullname):
        return check if fullname == "dep.inner.job" else None

def plugin(version):
    return Jobs
`;
    const demo = await projectFor(t, 'types', 'mypy', {
      'mypy.ini': '[mypy]\nplugins = ../plugins/jobs.py\n',
      '../plugins/jobs.py': plugin,
      '../plugins/helper.py': 'IS_STRICT = False\n',
    });
    await expectSteps(demo, 'types', [
      [{}, 'cached'],
      [{ '../plugins/helper.py': 'IS_STRICT = True\n' }, 1],
    ]);
  });

  test.for([
    ['mypy', 'mypy.ini', '[mypy]\nmypy_path = ../stubs\n'],
    ['pyright', 'pyrightconfig.json', '{ "extraPaths": ["../stubs"] }'],
    ['ty', 'ty.toml', '[environment]\nextra-paths = ["../stubs"]\n'],
  ])('a module outside the repository that the config of %s leads to', async ([tool, config, text], t) => {
    const demo = await projectFor(t, 'types', tool, {
      [config]: text,
      'demo.py': 'import far\n\nfar.job()\n',
      '../stubs/far.py': 'def job() -> None: ...\n',
    });
    await expectSteps(demo, 'types', [
      [{}, 'cached'],
      [{ '../stubs/far.py': '' }, 1],
    ]);
  });

  test("flake8's plugin", async (t) => {
    const plugin = (found: string) => ({ '../plugins/own.py': `def check(tree):\n    return [${found}]\n` });
    const demo = await projectFor(t, 'lint', 'flake8', {
      '.flake8': '[flake8:local-plugins]\nextension = X1 = own:check\npaths = ../plugins\n',
      ...plugin(''),
    });
    await expectSteps(demo, 'lint', [
      [{}, 'cached'],
      [plugin('(1, 0, "X100 No", None)'), 1],
    ]);
  });

  test("a config that ruff's extends", async (t) => {
    const demo = await projectFor(t, 'lint', 'ruff', { 'ruff.toml': 'extend = "../base.toml"\n', '../base.toml': '' });
    await expectSteps(demo, 'lint', [
      [{}, 'cached'],
      [{ '../base.toml': 'lint.select = ["E501"]\nline-length = 10\n' }, 1],
    ]);
  });
});

const USER_CONFIGS = [
  ['ruff', 'lint', 'ruff/ruff.toml', 'line-length = 10\nlint.select = ["E501"]\n'],
  ['black', 'format', 'black', '[tool.black]\nline-length = 5\n'],
  ['mypy', 'types', 'mypy/config', '[mypy]\nplugins = absent\n'],
  ['ty', 'types', 'ty/ty.toml', '[environment]\nextra-paths = ["absent"]\n'],
];

test.for(IS_LONG_RUN ? USER_CONFIGS : USER_CONFIGS.slice(0, 1))(
  "%s runs again when the user's config under XDG_CONFIG_HOME changes",
  async ([tool, slot, file, text], t) => {
    const [demo, home] = [await projectFor(t, slot, tool), project()];
    // Black takes a project's manifest for its config, whatever is in it.
    if (tool === 'black') demo.remove('pyproject.toml');
    demo.env = { XDG_CONFIG_HOME: home.dir };
    await expectSteps(demo, slot, [
      [{}, 'cached'],
      [() => home.write({ [file]: text }), 1],
    ]);
  },
);
