import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';

import { createTarGzip } from 'nanotar';

export const PACKAGE = 'leaky';

const ADVISORY = {
  id: 1_000_001,
  url: 'https://github.com/advisories/GHSA-2222-3333-4444',
  title: 'Prototype pollution in leaky',
  vulnerable_versions: '<1.0.1',
  cwe: ['CWE-1321'],
  cvss: { score: 7.5, vectorString: null },
};

/** The answer of the older endpoint, which yarn 1 asks. */
function fullAudit(severity: string | undefined) {
  const findings = [{ version: '1.0.0', paths: [PACKAGE] }];
  const advisory = { ...ADVISORY, severity, module_name: PACKAGE, patched_versions: '>=1.0.1', findings };
  const resolves = [{ id: ADVISORY.id, path: PACKAGE, dev: false, optional: false, bundled: false }];
  const counts = { info: 0, low: 0, moderate: 0, high: 0, critical: 0, ...(severity ? { [severity]: 1 } : {}) };
  return {
    actions: severity ? [{ action: 'review', module: PACKAGE, resolves }] : [],
    advisories: severity ? { [ADVISORY.id]: advisory } : {},
    muted: [],
    metadata: { vulnerabilities: counts, dependencies: 1, devDependencies: 0, totalDependencies: 1 },
  };
}

/** A loopback registry of one package. `audit` is the severity of its advisory, `clean`, or a way to fail. */
export async function startRegistry() {
  const manifest = { name: PACKAGE, version: '1.0.0' };
  const tarball = await createTarGzip([{ name: 'package/package.json', data: JSON.stringify(manifest) }]);
  const registry = { url: '', audit: 'clean', close: () => server.close().closeAllConnections() };
  const server = http.createServer((request, response) => {
    const json = (status: number, body: unknown) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const url = request.resume().url ?? '';
    if (url.endsWith('.tgz')) return response.end(tarball);
    if (url === `/${PACKAGE}`) {
      const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
      const dist = { tarball: `${registry.url}/${PACKAGE}/-/${PACKAGE}-1.0.0.tgz`, integrity };
      const time = { '1.0.0': '2020-01-01T00:00:00.000Z' };
      return json(200, {
        name: PACKAGE,
        'dist-tags': { latest: '1.0.0' },
        versions: { '1.0.0': { ...manifest, dist } },
        time,
      });
    }
    if (!url.includes('/security/') || registry.audit === 'absent') return json(404, { error: 'Not found' });
    if (registry.audit === 'login page')
      return response.writeHead(200, { 'content-type': 'text/html' }).end('<html>Sign in</html>');
    const severity = registry.audit === 'clean' ? undefined : registry.audit;
    if (!url.endsWith('/bulk')) return json(200, fullAudit(severity));
    // npm remembers an advisory by its id, so each severity has its own.
    return json(200, severity ? { [PACKAGE]: [{ ...ADVISORY, id: ADVISORY.id + severity.length, severity }] } : {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  registry.url = `http://127.0.0.1:${Object(server.address()).port}`;
  return registry;
}
