import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';

import { createTarGzip, parseTarGzip } from 'nanotar';
import { expect, onTestFinished, test } from 'vitest';

import { project, Project, tempDir } from '../../test/support/project.ts';
import { languageTools, MISE_CHECK } from '../support/languages.ts';
import { mustRun, packedProduct } from '../support/provision.ts';
import { expectGreen } from './support.ts';

const PUBLISHED = { name: '@acme/gate', version: '1.2.3' };

/** A loopback registry that holds the packed product under a team's own name. */
async function serveProduct() {
  const packed = await parseTarGzip(fs.readFileSync((await packedProduct()).tarball));
  const { bin, type } = JSON.parse(packed.find(({ name }) => name === 'package/package.json')?.text ?? '');
  const manifest = { ...PUBLISHED, bin, type };
  const tarball = await createTarGzip(
    packed.map(({ name, data }) => ({ name, data: name === 'package/package.json' ? JSON.stringify(manifest) : data })),
  );
  const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
  const server = http.createServer(({ url = '', headers }, response) => {
    if (url.endsWith('.tgz')) return response.end(tarball);
    const versions = {
      [PUBLISHED.version]: { ...manifest, dist: { tarball: `http://${headers.host}/gate.tgz`, integrity } },
    };
    const time = { created: '2020-01-01T00:00:00.000Z', [PUBLISHED.version]: '2020-01-01T00:00:00.000Z' };
    const body = JSON.stringify({ name: PUBLISHED.name, 'dist-tags': { latest: PUBLISHED.version }, versions, time });
    return response.writeHead(200, { 'content-type': 'application/json' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${Object(server.address()).port}/`;
}

test('--runtime pins a published package, which --install takes from its registry', async (t) => {
  const [{ checkride }, { env }, registry] = await Promise.all([
    packedProduct(),
    languageTools(t, 'rust'),
    serveProduct(),
  ]);
  const place = new Project(tempDir('demo'));
  const npmrc = project({ '.npmrc': `registry=${registry}\n` }).path('.npmrc');
  place.env = { ...env, npm_config_userconfig: npmrc, npm_config_registry: registry };
  const pin = `npm:${PUBLISHED.name}@${PUBLISHED.version}`;
  onTestFinished(async () => {
    await project().run(['mise', 'uninstall', pin], { env });
  });

  await mustRun(place, [checkride, 'init', '--lang', 'rust', '--runtime', pin.slice('npm:'.length), '--install']);
  expect(fs.readdirSync(place.path('.checkride')).filter((name) => name === 'bin' || name.endsWith('.tgz'))).toEqual(
    [],
  );
  expect((await mustRun(place, ['mise', 'which', 'checkride'])).stdout).toContain('acme-gate');
  expect(place.read('AGENTS.md')).toContain(MISE_CHECK.join(' '));
  expectGreen(await place.run([...MISE_CHECK, '--strict']));
});
