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

const CI_FILE = /^(\.github\/workflows\/[^/]+\.ya?ml|\.gitlab-ci\.yml)$/;
const RUNS_CHECKRIDE = /\bcheckride(?![\w.-])|\b(?:pnpm|yarn|npm run|bun run)(?: run)? check(?![\w:-])/;
const NEUTRAL_ARGUMENTS = / --(?= )| --(shard|sarif|out|concurrency)[ =](\$\{\{.*?\}\}|\S)+/g;
const CONDITION_KEYS = ['if', 'continue-on-error', 'allow_failure', 'when'];

const hookWeakening = (file: string, message: string): Weakening => ({ kind: 'hook', file, message });

async function documentIn(version: ProjectVersion, file: string): Promise<unknown> {
  await version.load([file]);
  return parseAnyConfig(version.text(file) ?? '', file);
}

/** A client runs no hook from a file that it cannot parse, or when a switch turns them all off. */
async function enabledHooks(
  version: ProjectVersion,
  settings: HookSettingsFile,
  events: Readonly<Record<string, string>>,
): Promise<string[]> {
  const document = await documentIn(version, settings.path);
  const local = await documentIn(version, settings.path.replace(/\.json$/, '.local.json'));
  const isOff = [document, local].some(
    (each) => valueAt(each, 'disableAllHooks') === true || valueAt(each, 'hooksConfig', 'enabled') === false,
  );
  const entries = isRecord(document) && !isOff ? entriesIn(JSON.stringify(document), settings) : [];
  return HOOK_NAMES.filter((name) =>
    entries.some(({ event, command }) => event === events[name] && runsHook(command, name)),
  );
}

async function removedHooks({ before, after, changed }: Delta): Promise<Weakening[]> {
  const editedClients = Object.values(CLIENTS).filter(({ settings }) =>
    [...changed].some((file) => file.startsWith(settings.path.replace(/json$/, ''))),
  );
  const removed = await Promise.all(
    editedClients.map(async ({ settings, events }) => {
      const [was, now] = await Promise.all([
        enabledHooks(before, settings, events),
        enabledHooks(after, settings, events),
      ]);
      return was
        .filter((name) => !now.includes(name))
        .map((name) => hookWeakening(settings.path, `the ${name} hook was removed or turned off`));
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
  const [hadStanza, hasStanza] = [before, after].map((version) =>
    version.text(AGENTS_FILE)?.includes('<!-- checkride:begin'),
  );
  return [
    ...(isScriptEdited
      ? [hookWeakening(HOOK_SCRIPT, `the hook script was ${after.files.has(HOOK_SCRIPT) ? 'edited' : 'deleted'}`)]
      : []),
    ...(hadStanza && !hasStanza && changed.has(AGENTS_FILE)
      ? [hookWeakening(AGENTS_FILE, 'the checkride instructions were removed')]
      : []),
  ];
}

/** A line of a CI file that starts checkride. */
interface CiCall {
  readonly line: string;
  /** The settings of its step and its job that can skip it or let it fail, such as `if: false`. */
  readonly conditions: readonly string[];
}

function conditionsOf(node: Readonly<Record<string, unknown>>): string[] {
  const isSet = (key: string): boolean => node[key] !== undefined && (node[key] !== false || key === 'if');
  return CONDITION_KEYS.filter(isSet).map((key) => `${key}: ${JSON.stringify(node[key])}`);
}

async function ciCallsIn(version: ProjectVersion, file: string): Promise<CiCall[]> {
  const visit = (node: unknown, inherited: readonly string[]): CiCall[] => {
    if (Array.isArray(node)) return node.flatMap((item) => visit(item, inherited));
    if (!isRecord(node)) return [];
    const conditions = [...inherited, ...conditionsOf(node)];
    const calls = flatten([node['run'], node['script']], file)
      .flatMap(({ value }) => String(value).split('\n'))
      .map((line) => ({ line: line.trim(), conditions }))
      .filter(({ line }) => RUNS_CHECKRIDE.test(line) && !line.startsWith('#'));
    return [...calls, ...visit(Object.values(node), conditions)];
  };
  return visit(await documentIn(version, file), []);
}

/** Drops what a call may change freely: how checkride is started, and how the work is split and reported. */
function normalizeCall(line: string): string {
  const args = line.slice(line.search(RUNS_CHECKRIDE)).replace(RUNS_CHECKRIDE, '');
  return `checkride ${args}`.replaceAll(NEUTRAL_ARGUMENTS, '');
}

function enforcesNoLess(was: CiCall, now: CiCall): boolean {
  const hasNewCondition = now.conditions.some((condition) => !was.conditions.includes(condition));
  return !hasNewCondition && scriptChecksNoLess(normalizeCall(was.line), normalizeCall(now.line));
}

async function removedCiSteps({ before, after, changed }: Delta): Promise<Weakening[]> {
  const files = [...changed].filter((file) => CI_FILE.test(file));
  // A step may move from one file to another.
  const current = (await Promise.all(files.map((file) => ciCallsIn(after, file)))).flat();
  const isKept = (was: CiCall): boolean => current.some((now) => enforcesNoLess(was, now));
  const removedFrom = async (file: string): Promise<Weakening[]> => {
    const lost = (await ciCallsIn(before, file)).filter((call) => !isKept(call));
    return lost.map(({ line }) => hookWeakening(file, `CI no longer has to pass "${line}"`));
  };
  return (await Promise.all(files.map(removedFrom))).flat();
}

async function editedCheckScript({ before, after, changed }: Delta): Promise<Weakening[]> {
  const file = 'package.json';
  if (!changed.has(file)) return [];
  const [was, now = ''] = (await Promise.all([documentIn(before, file), documentIn(after, file)])).map(
    (raw) => packageJsonOf(raw).scripts['check'],
  );
  if (!was?.includes('checkride') || scriptChecksNoLess(was, now)) return [];
  return [{ kind: 'check', file, message: `the check script went from "${was}" to "${now}"` }];
}

/** Reports a `.gitignore` that now covers a tracked file. Most tools skip what git ignores, even if git tracks it. */
function newlyIgnored({ before, after, changed }: Delta): Weakening[] {
  return [...changed]
    .filter((file) => path.posix.basename(file) === '.gitignore')
    .flatMap((file): Weakening[] => {
      const prefix = file.slice(0, -'.gitignore'.length);
      const [was, now] = [before, after].map((version) => ignore({ ignorecase: false }).add(version.text(file) ?? ''));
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

/** Finds weakenings in the things that start checkride: agent hooks, CI and the `check` script. */
export async function enforcementWeakenings(delta: Delta): Promise<Weakening[]> {
  const found = await Promise.all([removedHooks(delta), removedCiSteps(delta), editedCheckScript(delta)]);
  return [...found.flat(), ...editedHookFiles(delta), ...newlyIgnored(delta)];
}
