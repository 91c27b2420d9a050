import { DISK } from '../../src/lib/fs/file-source.ts';
import { matcher } from '../../src/lib/fs/globs.ts';
import { READERS } from '../../src/tasks/readers/all.ts';
import type { TaskKind } from '../../src/tasks/task.ts';
import { type Files, project } from './project.ts';

/** Writes the files, and reads the first of them with the reader of that kind. */
export function readTasks(kind: TaskKind | undefined, files: Files) {
  const repo = project(files);
  const [file = ''] = Object.keys(files);
  const reader = READERS.find((candidate) => candidate.kind === kind && matcher(candidate.files)(file));
  if (!reader) throw new Error(`No reader takes ${file}.`);
  const { tasks, unread } = reader.read(file, { root: repo.dir, files: Object.keys(files), source: DISK });
  const call = (command: string, directory = '.') => reader.callOf?.(command.split(' '), directory);
  return {
    repo,
    tasks,
    reasons: unread.map(({ reason }) => reason),
    task: (name: string) => tasks.find((task) => task.name === name),
    /** Each task's lines. One that must not run has its reason after it. */
    texts: Object.fromEntries(
      tasks.map(({ name, lines }) => [name, lines.map(({ text, notRun }) => (notRun ? `${text} (${notRun})` : text))]),
    ),
    call,
    selected: (command: string) =>
      call(command)
        ?.select(tasks)
        ?.map(({ name }) => name),
  };
}

/** Lines that each use the one before ten times, so that the last stands for a billion. */
export function multiplying(line: (level: number, previous: number) => string) {
  return Array.from({ length: 9 }, (_, previous) => line(previous + 1, previous)).join('\n');
}
