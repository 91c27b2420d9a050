import { matcher } from '../../lib/fs/globs.ts';
import type { TaskFile, TaskReader, TaskSource } from '../task.ts';
import { textOf } from './shared/files.ts';

/** A kind of file that holds tasks. If it has `marker`, only a file whose text matches that does. */
type UnreadFormat = readonly [glob: string, reason: string, marker?: RegExp];

const notRead = (what: string): string => `checkride does not read ${what}`;

const FORMATS: readonly UnreadFormat[] = [
  ['**/noxfile.py', 'it is Python code'],
  ['**/tasks.py', 'it is Python code', /^(from|import) invoke\b/m],
  ['**/{magefile.go,magefiles/*.go}', 'it is Go code'],
  ['Jenkinsfile', 'it is Groovy code'],
  ['**/{T,t}askfile{,.dist}.{yml,yaml}', notRead('Taskfiles')],
  ['{,.,.config/}lefthook-local.{yml,yaml,json,jsonc,toml}', notRead("lefthook's local overrides")],
  ['**/Earthfile', notRead('Earthfiles')],
  ['.circleci/config.{yml,yaml}', notRead("CircleCI's jobs")],
  ['{,.}azure-pipelines.{yml,yaml}', notRead('Azure Pipelines')],
  ['.travis.yml', notRead("Travis CI's jobs")],
  ['**/pyproject.toml', notRead("poe's tasks"), /^\[+tool\.poe[.\]]/m],
  ['**/poe_tasks.{toml,yaml,json}', notRead("poe's tasks")],
  [
    '**/{pyproject,hatch}.toml',
    notRead("Hatch's scripts"),
    /^\[(tool\.hatch\.)?envs\.[^\]\n]+(\.scripts\]|\](\n(?!\[).*)*?\nscripts\b)/m,
  ],
  ['**/pyproject.toml', notRead("PDM's scripts"), /^\[tool\.pdm\.scripts[.\]]/m],
  ['**/pyproject.toml', notRead("taskipy's tasks"), /^\[tool\.taskipy[.\]]/m],
  ['**/{mise.toml,.mise.toml,mise/config.toml,.mise/config.toml}', notRead("mise's tasks"), /^(\[tasks[.\]]|tasks\.)/m],
];

function read(file: string, project: TaskSource): TaskFile {
  const found = FORMATS.filter(
    ([glob, , marker]) => matcher([glob])(file) && (marker?.test(textOf(file, project)) ?? true),
  );
  return { tasks: [], unread: found.map(([, reason]) => ({ file, reason })) };
}

/** Names the files of tasks that no other reader understands. */
export const unreadable: TaskReader = { files: [...new Set(FORMATS.map(([glob]) => glob))], read };
