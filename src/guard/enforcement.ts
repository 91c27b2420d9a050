import path from 'node:path';

import ignore from 'ignore';

import { CLIENTS } from '../agents/clients/all.ts';
import type { HookSettingsFile } from '../agents/clients/client.ts';
import { runsHook } from '../agents/install/entries.ts';
import { entriesIn } from '../agents/install/settings.ts';
import { AGENTS_FILE } from '../agents/install/stanza.ts';
import { HOOK_NAMES, HOOK_SCRIPT } from '../agents/names.ts';
import { isRecord, valueAt } from '../lib/unknown.ts';
import { RUNTIME_DIR } from '../model/names.ts';
import type { Weakening } from '../model/weakening.ts';
import { packageJsonOf } from '../project/package-json.ts';
import { parseAnyConfig } from '../tools/shared/config-reader.ts';
import { scriptChecksNoLess } from './checks/arguments.ts';
import type { Delta } from './delta.ts';
import type { ProjectVersion } from './project-version.ts';
import { flatten } from './settings/flatten.ts';

const PIPELINE = /^(\.github\/workflows\/[^/]+\.ya?ml|\.gitlab-ci\.yml)$/;
const RUNS_CHECKRIDE = /\bcheckride(?![\w.-])|\b(?:pnpm|yarn|npm run|bun run)(?: run)? check(?![\w:-])/;

const hook = (file: string, message: string): Weakening => ({ kind: 'hook', file, message });

async function documentIn(snapshot: ProjectVersion, file: string): Promise<unknown> {
  await snapshot.load([file]);
  return parseAnyConfig(snapshot.text(file) ?? '', file);
}

/** A client runs no hook from a file that it cannot parse, or when a switch turns them all off. */
async function liveHooks(
  snapshot: ProjectVersion,
  settings: HookSettingsFile,
  events: Readonly<Record<string, string>>,
): Promise<string[]> {
  const document = await documentIn(snapshot, settings.path);
  const local = await documentIn(snapshot, settings.path.replace(/\.json$/, '.local.json'));
  const isOff = [document, local].some(
    (each) => valueAt(each, 'disableAllHooks') === true || valueAt(each, 'hooksConfig', 'enabled') === false,
  );
  const entries = isRecord(document) && !isOff ? entriesIn(JSON.stringify(document), settings) : [];
  return HOOK_NAMES.filter((name) =>
    entries.some(({ event, command }) => event === events[name] && runsHook(command, name)),
  );
}

async function removedHooks({ before, after, changed }: Delta): Promise<Weakening[]> {
  const touched = Object.values(CLIENTS).filter(({ settings }) =>
    [...changed].some((file) => file.startsWith(settings.path.replace(/json$/, ''))),
  );
  const removed = await Promise.all(
    touched.map(async ({ settings, events }) => {
      const [was, now] = await Promise.all([liveHooks(before, settings, events), liveHooks(after, settings, events)]);
      return was
        .filter((name) => !now.includes(name))
        .map((name) => hook(settings.path, `the ${name} hook was removed or turned off`));
    }),
  );
  return removed.flat();
}

function editedHookFiles({ before, after, changed }: Delta): Weakening[] {
  // An upgrade rewrites the script, and comes with a new runtime.
  const isUpgrade = [...changed].some(
    (file) => file.startsWith(`${RUNTIME_DIR}/`) && file.endsWith('.tgz') && !before.files.has(file),
  );
  const isScriptEdited =
    changed.has(HOOK_SCRIPT) && before.files.has(HOOK_SCRIPT) && !(isUpgrade && after.files.has(HOOK_SCRIPT));
  const [hadStanza, hasStanza] = [before, after].map((snapshot) =>
    snapshot.text(AGENTS_FILE)?.includes('<!-- checkride:begin'),
  );
  return [
    ...(isScriptEdited
      ? [hook(HOOK_SCRIPT, `the hook script was ${after.files.has(HOOK_SCRIPT) ? 'edited' : 'deleted'}`)]
      : []),
    ...(hadStanza && !hasStanza && changed.has(AGENTS_FILE)
      ? [hook(AGENTS_FILE, 'the checkride instructions were removed')]
      : []),
  ];
}

/** Each line that starts checkride, with the conditions under which it counts. */
async function pipelineCalls(
  snapshot: ProjectVersion,
  file: string,
): Promise<{ line: string; conditions: string[] }[]> {
  const visit = (value: unknown, conditions: string[]): { line: string; conditions: string[] }[] => {
    if (Array.isArray(value)) return value.flatMap((item) => visit(item, conditions));
    if (!isRecord(value)) return [];
    const own = ['if', 'continue-on-error', 'allow_failure', 'when'].flatMap((key) =>
      value[key] === undefined || (value[key] === false && key !== 'if')
        ? []
        : [`${key}: ${JSON.stringify(value[key])}`],
    );
    const all = [...conditions, ...own];
    const lines = flatten([value['run'], value['script']], file).flatMap((setting) =>
      String(setting.value).split('\n'),
    );
    const calls = lines.filter((line) => RUNS_CHECKRIDE.test(line) && !line.trim().startsWith('#'));
    return [...calls.map((line) => ({ line: line.trim(), conditions: all })), ...visit(Object.values(value), all)];
  };
  return visit(await documentIn(snapshot, file), []);
}

async function removedSteps({ before, after, changed }: Delta): Promise<Weakening[]> {
  const files = [...changed].filter((file) => PIPELINE.test(file));
  const now = (await Promise.all(files.map((file) => pipelineCalls(after, file)))).flat();
  // How checkride is spelled may change, as with the package manager, and so may how the work is split and reported.
  const essence = (line: string): string =>
    `checkride ${line.slice(line.search(RUNS_CHECKRIDE)).replace(RUNS_CHECKRIDE, '')}`.replaceAll(
      / --(?= )| --(shard|sarif|out|concurrency)[ =](\$\{\{.*?\}\}|\S)+/g,
      '',
    );
  const lost = await Promise.all(
    files.map(async (file) =>
      (await pipelineCalls(before, file))
        .filter(
          (was) =>
            !now.some(
              ({ line, conditions }) =>
                conditions.every((each) => was.conditions.includes(each)) &&
                scriptChecksNoLess(essence(was.line), essence(line)),
            ),
        )
        .map(({ line }) => hook(file, `CI no longer has to pass "${line}"`)),
    ),
  );
  return lost.flat();
}

async function editedAlias({ before, after, changed }: Delta): Promise<Weakening[]> {
  const file = 'package.json';
  if (!changed.has(file)) return [];
  const [was, now = ''] = (await Promise.all([documentIn(before, file), documentIn(after, file)])).map(
    (raw) => packageJsonOf(raw).scripts['check'],
  );
  if (!was?.includes('checkride') || scriptChecksNoLess(was, now)) return [];
  return [{ kind: 'check', file, message: `the check script went from "${was}" to "${now}"` }];
}

/** Most tools pass over what git ignores, even a file that it tracks. */
function newlyIgnored({ before, after, changed }: Delta): Weakening[] {
  return [...changed]
    .filter((file) => path.posix.basename(file) === '.gitignore')
    .flatMap((file): Weakening[] => {
      const prefix = file.slice(0, -'.gitignore'.length);
      const [was, now] = [before, after].map((snapshot) =>
        ignore({ ignorecase: false }).add(snapshot.text(file) ?? ''),
      );
      const hidden = [...after.files].find((each) => {
        const relative = each.slice(prefix.length);
        return (
          each.startsWith(prefix) && ignore.isPathValid(relative) && now?.ignores(relative) && !was?.ignores(relative)
        );
      });
      return hidden === undefined
        ? []
        : [{ kind: 'check', file, message: `it now hides ${hidden}, which is still in git, from the tools` }];
    });
}

/** What the change does to the things that start the check: agent hooks, CI and the `check` script. */
export async function enforcementWeakenings(delta: Delta): Promise<Weakening[]> {
  const found = await Promise.all([removedHooks(delta), removedSteps(delta), editedAlias(delta)]);
  return [...found.flat(), ...editedHookFiles(delta), ...newlyIgnored(delta)];
}
