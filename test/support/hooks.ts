import fs from 'node:fs';

import { type Files, type Project, project, REPO_ROOT, tempDir, type Variables } from './project.ts';

/** A check that is red while `state.txt` says "broken", and logs each of its runs outside the project. */
const PROBE = `#!/bin/sh
echo run >>"$1"
if grep -q broken state.txt; then echo "state.txt: no such file as the one it names" >&2; exit 1; fi
`;

export function install(repo: Project) {
  fs.mkdirSync(repo.path('node_modules'), { recursive: true });
  fs.symlinkSync(REPO_ROOT, repo.path('node_modules/checkride'));
  return repo;
}

/** A committed project with one custom check. `runs` counts how often that check has run. */
export function probed(files: Files = {}, config: object = {}, repo = project()) {
  const log = `${tempDir('log')}/runs`;
  repo.write({
    '.gitignore': 'node_modules\n.check\n*.log\n',
    'checkride.config.json': {
      checks: { links: false, lint: false, probe: { command: './probe.sh', args: [log] } },
      ...config,
    },
    'probe.sh': PROBE,
    'state.txt': 'fine\n',
    ...files,
  });
  const runs = () => (fs.existsSync(log) ? fs.readFileSync(log, 'utf8').split('\n').length - 1 : 0);
  return Object.assign(repo, { runs });
}

export async function fire(repo: Project, args: string[], payload: object = {}, env: Variables = {}) {
  const input = JSON.stringify({ session_id: 'one', cwd: repo.dir, ...payload });
  const result = await repo.cli(args, { input, env });
  if (result.exitCode !== 0) throw new Error(result.stderr);
  return JSON.parse(result.stdout);
}

export const startTurn = (repo: Project, payload: object = {}) => fire(repo, ['dirty'], { prompt: 'Go', ...payload });

export const stop = (repo: Project, payload: object = {}, ...flags: string[]) =>
  fire(repo, ['gate', '--if-dirty', ...flags], payload);
