import fs from 'node:fs';
import path from 'node:path';

import { expect, test } from 'vitest';

import { cleanEnv, project } from '../../test/support/project.ts';
import { expectBaselined, expectGreen, expectRed } from '../../test/support/verdict.ts';
import { managerEnv } from '../support/managers.ts';
import { mustRun, npmTools } from '../support/provision.ts';
import { PACKAGE, startRegistry } from './registry.ts';

/** Yarn 1 has its audit address built in, so the test runs a copy in which that one string is the loopback server. */
async function classicYarn(url: string) {
  const source = fs.readFileSync(path.join(await npmTools({ yarn: '1.22.22' }), 'yarn/lib/cli.js'), 'utf8');
  const redirected = source.replace(/(exports\.YARN_REGISTRY = )'[^']+'/, `$1'${url}'`);
  if (redirected === source) throw new Error('the address was not found in yarn');
  const copy = project({ 'cli.js': redirected, yarn: "#!/usr/bin/env node\nrequire('./cli.js');\n" });
  return { PATH: [copy.dir, cleanEnv().PATH].join(path.delimiter) };
}

test.for([
  ['pnpm', 'pnpm', '--audit-level=high'],
  ['npm', 'npm', '--audit-level=high'],
  ['bun', 'bun', '--audit-level=high'],
  ['yarn 4', 'yarn', '--severity=high'],
  ['yarn 1', 'yarn', '--level=high'],
] as const)(
  '%s audits against a registry, and one that does not answer is no pass',
  async ([label, manager, level], t) => {
    const registry = await startRegistry();
    t.onTestFinished(registry.close);
    const { url } = registry;
    const npmrc = `registry=${url}\nfetch-retries=0\nupdate-notifier=false\n`;
    const demo = project({
      'package.json': { name: 'demo', version: '1.0.0', dependencies: { [PACKAGE]: '1.0.0' } },
      '.npmrc': npmrc,
      ...(label === 'yarn 1' && { '.yarnrc': `registry "${url}"\ndisable-self-update-check true\n` }),
      ...(label === 'yarn 4' && {
        '.yarnrc.yml': `npmRegistryServer: "${url}"\nunsafeHttpWhitelist: [127.0.0.1]\nhttpRetry: 0\n`,
      }),
    });
    const { PATH } = label === 'yarn 1' ? await classicYarn(url) : await managerEnv(manager);
    demo.env = {
      PATH,
      HOME: project().dir,
      npm_config_registry: url,
      npm_config_userconfig: undefined,
      npm_config_cache: undefined,
      YARN_ENABLE_TELEMETRY: '0',
      YARN_CACHE_FOLDER: project().dir,
      pnpm_config_fetch_retries: '0',
      DO_NOT_TRACK: '1',
    };
    await mustRun(demo, [manager, 'install']);
    expect((await expectGreen(demo, 'security')).adapter).toBe(`${manager}-audit`);

    registry.audit = 'high';
    if (manager === 'npm') demo.write({ '.npmrc': `${npmrc}offline=true\n` });
    await expectRed(demo, 'security', 'package.json GHSA-2222-3333-4444 leaky: Prototype pollution in leaky (high)');
    await expectBaselined(demo, 'security');

    if (manager === 'pnpm') demo.write({ 'pnpm-workspace.yaml': 'ignoreRegistryErrors: true\n' });
    for (const failure of ['absent', 'login page']) {
      registry.audit = failure;
      await expectRed(demo, 'security', 'the audit got no answer');
    }
    registry.audit = 'low';
    demo
      .remove('checkride.baseline.json')
      .write({ 'checkride.config.json': { checks: { security: { args: [level] } } } });
    await expectGreen(demo, 'security');

    registry.close();
    // Yarn 1 retries a refused connection for many seconds.
    if (label !== 'yarn 1') await expectRed(demo, 'security', 'the audit got no answer');
  },
);
