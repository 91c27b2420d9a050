import { execa } from 'execa';
import { expect, test } from 'vitest';

import { executed, until } from '../test/support/checks.ts';
import { cleanEnv } from '../test/support/project.ts';
import { generatedProject } from './support/generated.ts';
import { mustRun } from './support/provision.ts';

const CHECKRIDE = 'node_modules/.bin/checkride';
const SERVER =
  "let count = 0; setInterval(() => require('fs').appendFileSync(`logs/${count++ % 20}.log`, 'request\\n'), 50)";

test('beside a dev server, watch fills the cache for the check script and the bare command', async () => {
  const place = await generatedProject();
  place.write({ '.gitignore': `${place.read('.gitignore')}logs/\n`, 'logs/start.log': '' });
  const options = { cwd: place.dir, env: cleanEnv(place.env), extendEnv: false, reject: false };
  const server = execa('node', ['--eval', SERVER], options);

  async function executedAfterWatch() {
    const watch = execa(CHECKRIDE, ['watch'], options);
    let output = '';
    watch.stderr.on('data', (chunk) => (output += chunk));
    await until(() => output.includes('Watching for changes'));
    watch.kill('SIGINT');
    await watch;
    await mustRun(place, ['pnpm', 'check']);
    const byScript = executed(place);
    await mustRun(place, [CHECKRIDE]);
    return [byScript, executed(place)];
  }

  try {
    expect(await executedAfterWatch()).toEqual([[], []]);
  } finally {
    server.kill();
  }
});
