import fs from 'node:fs';
import http from 'node:http';

import { expect, onTestFinished } from 'vitest';

import { ran } from '../../test/support/checks.ts';
import { expectExit } from '../../test/support/exit.ts';
import { BASELINE, filesIn } from '../../test/support/legacy-repo.ts';
import type { Project } from '../../test/support/project.ts';
import { LIBRARY, OLD_ERROR } from '../../test/support/workspace.ts';

// Each of these takes a `builtWorkspace`.

const ONLY = ['--only', 'prepare,types'];

/** A server that stands for a remote cache, and lists the requests that it gets. */
export async function remoteCache() {
  const requests: string[] = [];
  const server = http.createServer((request, response) => {
    requests.push(request.url ?? '');
    response.writeHead(404).end();
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${Object(server.address()).port}`, requests };
}

export async function expectBuildsFirst(repo: Project) {
  // The padding makes the output too large for the cache to hash as it would a log.
  repo.write({ [LIBRARY]: `/** ${'x'.repeat(100_000)} */\nexport const one = 1;\n` }).commit();
  expectExit(await repo.cli(ONLY), 0);
  expectExit(await repo.remove('packages/lib/dist').cli(ONLY), 0);
  expect(ran(repo)).toEqual(['prepare', 'types (cached)']);
  expect(repo.git('status', '--porcelain')).toBe('');
  repo.write({ [LIBRARY]: 'export const other = 1;\n' });
  expect(expectExit(await repo.cli(ONLY), 1)).toContain("has no exported member 'one'");
}

export async function expectOldErrorsAreHeld(repo: Project) {
  repo.write({ [LIBRARY]: OLD_ERROR });
  expectExit(await repo.cli(['baseline', ...ONLY]), 0);
  expect(filesIn(repo, 'prepare')).toEqual([LIBRARY, LIBRARY]);
  const baseline = repo.read(BASELINE);
  for (const name of ['packages/lib/dist', 'packages/mid/dist', '.turbo', '.nx']) repo.remove(name);
  expectExit(await repo.cli(ONLY), 0);

  fs.appendFileSync(repo.path(LIBRARY), 'export const flag: boolean = 1;\n');
  expect(expectExit(await repo.cli(ONLY), 1)).toContain(`${LIBRARY}:4:14`);

  const manifest = { ...repo.json('packages/mid/package.json'), scripts: { build: 'false && tsc' } };
  repo.write({ [LIBRARY]: OLD_ERROR, 'packages/mid/package.json': manifest });
  expectExit(await repo.cli(ONLY), 1);
  expect(repo.check('prepare')).toMatchObject({ ok: false, reason: expect.stringContaining('exited with code') });
  expect(repo.read(BASELINE)).toBe(baseline);
}
