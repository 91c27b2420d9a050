import path from 'node:path';

import { realPath } from '../../lib/fs/files.ts';
import { isRecord, stringAt } from '../../lib/unknown.ts';
import { BASELINE_FILE, OUT_DIR, RUNTIME_DIR } from '../../model/names.ts';
import type { HookCall } from './call.ts';
import { hookedProjectAt } from './project.ts';

/** The protected paths, each with what the agent is told when it tries to edit one. */
const REASONS: Readonly<Record<string, string>> = {
  [BASELINE_FILE]: 'Fix the finding, and never add it to the baseline. A run removes the entries that are fixed.',
  [OUT_DIR]: 'It holds the results of the last run. Fix the code, and run the check again.',
  [RUNTIME_DIR]: 'It holds the runtime and the hooks. If they need a change, tell the user.',
};

const PATH_KEY = /(^|_)(path|file)$|^filePath$/;
const PATCH_FILE_HEADER = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
/** A client may ignore the matcher and send every tool. */
const READING_TOOL = /^(read|view|grep|glob|rg|list|search|bash|shell|run_shell)/i;

/** The files that an edit tool names, in its arguments or in the headers of its patch. */
function editedFilesOf(toolInput: unknown): string[] {
  if (stringAt(toolInput, 'command') === 'view') return [];
  const fields = Object.entries(isRecord(toolInput) ? toolInput : { patch: toolInput });
  return fields.flatMap(([key, value]) => {
    if (typeof value !== 'string') return [];
    if (PATH_KEY.test(key)) return [value];
    const isPatch = ['command', 'input', 'patch'].includes(key);
    return isPatch ? [...value.matchAll(PATCH_FILE_HEADER)].map((match) => match[1]?.trim() ?? '') : [];
  });
}

/** Returns the reason to deny the tool call, or `undefined` to allow it. */
export function denialOf({ input, root, cwd }: HookCall): string | undefined {
  if (READING_TOOL.test(input.tool ?? '')) return undefined;
  for (const target of editedFilesOf(input.toolInput)) {
    const file = realPath(path.resolve(cwd, target));
    for (const project of [root, hookedProjectAt(path.dirname(file)) ?? root]) {
      // The name is compared in lower case, since the file system may ignore case.
      const firstSegment = path.relative(project, file).split('/')[0]?.toLowerCase() ?? '';
      if (Object.hasOwn(REASONS, firstSegment)) return `checkride protects ${firstSegment}. ${REASONS[firstSegment]}`;
    }
  }
  return undefined;
}
