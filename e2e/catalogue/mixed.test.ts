import { expect, test } from 'vitest';

import { project } from '../../test/support/project.ts';
import { miseTools } from '../support/mise.ts';
import { mustRun, packedProduct } from '../support/provision.ts';

test('the packed product adopts Python, Terraform and shell with their debt, caches them, and fails on a new finding in each', async (t) => {
  const { onPath } = await miseTools(t, {
    ruff: '0.16.9',
    terraform: '1.15.5',
    tflint: '0.62.1',
    shellcheck: '0.11.0',
  });
  const { checkride } = await packedProduct();
  const demo = project({
    'api/pyproject.toml': '[project]\nname = "api"\n\n[tool.ruff]\n',
    'api/app.py': 'import os\nx=1\n',
    'infra/.tflint.hcl': '',
    'infra/main.tf': 'variable "unused" {\ntype=string\n}\n',
    '.shellcheckrc': '',
    'scripts/run.sh': '#!/bin/sh\necho $1\n',
  }).commit();
  demo.env = { ...onPath, CHECKPOINT_DISABLE: '1' };
  await mustRun(demo, [checkride, 'init', '--baseline', '--no-hook']);
  const names = ['api:format', 'api:lint', 'infra:types', 'infra:format', 'infra:lint', 'bash:lint'];
  await mustRun(demo, [checkride, '--strict']);
  await mustRun(demo, [checkride, '--strict']);
  expect(names.map((name) => demo.check(name))).toMatchObject(names.map((name) => ({ name, ok: true, cached: true })));

  demo.write({
    'api/new.py': 'import sys\ny=2\n',
    'infra/new.tf': 'locals {\na=var.nope\n}\n',
    'scripts/new': '#!/bin/bash\necho $2\n',
  });
  const { exitCode, stderr } = await demo.run([checkride, '--strict']);
  expect(exitCode).toBe(1);
  expect(names.filter((name) => demo.check(name).ok)).toEqual([]);
  for (const place of ['api/new.py:1:8', 'infra/new.tf:2:3', 'scripts/new:2:6']) expect(stderr).toContain(place);
  expect(stderr).not.toMatch(/app\.py|main\.tf|run\.sh/);
});
