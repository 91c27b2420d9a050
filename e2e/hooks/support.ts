import fs from 'node:fs';

import { probed } from '../../test/support/hooks.ts';
import type { Files, Project } from '../../test/support/project.ts';
import { type ClientName, mockedClient, type RunOptions } from '../support/agents/clients.ts';
import type { Reply } from '../support/agents/model.ts';
import { mustRun, packedProduct } from '../support/provision.ts';

export const STOP = { text: 'I am done.' };

/** A project with one quick check, the packed product, and hooks for every client. */
export async function quickProject(files: Files = {}) {
  const { packageDir, checkride } = await packedProduct();
  const repo = probed(files);
  fs.mkdirSync(repo.path('node_modules'));
  fs.symlinkSync(packageDir, repo.path('node_modules/checkride'));
  await mustRun(repo, [checkride, 'agent-setup', '--harness', 'codex,gemini,copilot']);
  return repo.commit();
}

/** One turn of a real client. `asked` holds each request to the model, which is all that the agent was told. */
export async function play(
  name: ClientName,
  repo: Project,
  script: Reply[],
  options: RunOptions & { args?: string[] } = {},
) {
  const client = await mockedClient(name, script);
  const { exitCode, stdout, stderr } = await client.turn(repo, 'Do the work.', {
    env: { PATH: repo.env.PATH },
    ...options,
  });
  if (exitCode !== 0) throw new Error(`${name} exited with ${exitCode}:\n${stdout}${stderr}`);
  return { asked: client.requests.map(({ raw }) => raw), shown: stdout + stderr };
}
