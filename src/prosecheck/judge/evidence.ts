import path from 'node:path';

import { realPath } from '../../lib/fs/files.ts';
import { isInside, relativePath } from '../../lib/fs/paths.ts';
import { stringAt, valueAt } from '../../lib/unknown.ts';
import type { JudgeEvidence } from '../scope/grounds.ts';

/** For a judge that we cannot watch. */
export const WHOLE_PROJECT: JudgeEvidence = { read: ['.'], listed: [] };

/** Finds the calls of tools in Claude Code's `stream-json` events. */
export function evidenceIn(events: readonly unknown[], root: string): JudgeEvidence {
  const calls = events
    .flatMap((event) => valueAt(event, 'message', 'content'))
    .filter((block) => stringAt(block, 'type') === 'tool_use');
  const callsOf = (...names: readonly string[]): unknown[] =>
    calls.filter((call) => names.includes(stringAt(call, 'name') ?? ''));
  const reporting = new Set(
    events
      .filter((event) => stringAt(event, 'type') === 'assistant')
      .map((event) => stringAt(event, 'parent_tool_use_id')),
  );
  // A subagent whose messages are not in the stream may have read anything.
  if (callsOf('Agent', 'Task').some((call) => !reporting.has(stringAt(call, 'id') ?? ''))) return WHOLE_PROJECT;
  const top = realPath(root);
  const pathsOf = (...names: readonly string[]): string[] => {
    const files = callsOf(...names).flatMap((call) => {
      const input = valueAt(call, 'input');
      // A pattern can lead out of the directory that is searched.
      const climbs = stringAt(call, 'name') === 'Glob' && /^\/|\.\./.test(stringAt(input, 'pattern') ?? '');
      const file = path.resolve(root, climbs ? '.' : (stringAt(input, 'file_path') ?? stringAt(input, 'path') ?? '.'));
      const named = path.resolve(top, path.relative(root, file));
      return file.includes('\0') ? [] : [named, realPath(file)];
    });
    return [...new Set(files.filter((file) => isInside(top, file)).map((file) => relativePath(top, file)))].toSorted();
  };
  return { read: pathsOf('Read', 'Grep'), listed: pathsOf('Glob') };
}
