import { type Tags, YAMLSeq } from 'yaml';

import { deepMerge } from '../../../lib/deep-merge.ts';
import { matcher } from '../../../lib/fs/globs.ts';
import { isRecord, valueAt } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import type { Task, TaskFile, TaskReader, TaskSource, Unread } from '../../task.ts';
import { parseMapping, type Spend, textOf, workLimit } from '../shared/files.ts';
import { knownEnv, listOf, recordOf, scalarText, textsOf } from '../shared/values.ts';
import { reasonNotToRun } from './rules.ts';

type GitlabConfig = Readonly<Record<string, unknown>>;

const KEYWORDS = new Set([
  'default',
  'include',
  'stages',
  'variables',
  'workflow',
  'spec',
  'image',
  'services',
  'cache',
  'before_script',
  'after_script',
]);
/** GitLab's own limits on `extends` and `!reference` are near this. */
const MAX_DEPTH = 12;
const REFERENCE = '!reference';
/** Reads `!reference [a, b]` as the list `['!reference', a, b]`. */
const TAGS: Tags = [
  {
    tag: REFERENCE,
    collection: 'seq',
    resolve: (list) => Object.assign(new YAMLSeq(), { items: [REFERENCE, ...list.items] }),
  },
];

/** Removes the `spec` header of a file that has one, and fills in the defaults of its inputs. */
function withInputs(text: string, file: string): string {
  const spec = text.search(/^spec:/m);
  const length = spec < 0 ? -1 : text.slice(spec).search(/^---/m);
  if (length < 0) return text;
  const header = text.slice(0, spec + length);
  const inputs = valueAt(parseMapping(header, file), 'spec', 'inputs');
  const body = text.slice(header.length).replaceAll(/\$\[\[\s*inputs\.([\w-]+)[^\]\n]*\]\]/g, (_, name: string) => {
    const value = scalarText(valueAt(inputs, name, 'default'));
    // The value goes into YAML that is not parsed yet.
    return value !== undefined && /^[\w ./=-]*$/.test(value) ? value : `$inputs_${name.replaceAll('-', '_')}`;
  });
  return header.replaceAll(/[^\n]/g, '') + body;
}

function withIncludes(file: string, project: TaskSource, seen: Set<string>, unread: Unread[]): GitlabConfig {
  seen.add(file);
  const own = parseMapping(withInputs(textOf(file, project), file), file, TAGS);
  const included = listOf(own.include).flatMap((entry) => {
    const local = scalarText(valueAt(entry, 'local') ?? entry)?.replace(/^\.?\//, '');
    const files = local ? project.files.filter(matcher([local.replace(/\*\*(?=[^/])/, '**/*')])) : [];
    if (files.length === 0)
      unread.push({
        file,
        reason: `it includes ${local ?? textsOf(Object.values(recordOf(entry)).flat()).join(' ')}, which is not a file of the project`,
      });
    return files.flatMap((other): GitlabConfig[] => {
      try {
        return seen.has(other) ? [] : [withIncludes(other, project, seen, unread)];
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        unread.push({ file: other, reason: error.message });
        return [];
      }
    });
  });
  return recordOf([...included, own].reduce<unknown>(deepMerge, {}));
}

/** A job or template with its `extends` and `!reference` applied. It reports each name that is missing. */
function resolveJob(name: string, config: GitlabConfig, missing: Set<string>, spend: Spend): GitlabConfig {
  const extended = (key: string, depth: number): unknown => {
    const own = valueAt(config, key);
    if (own === undefined || depth > MAX_DEPTH) missing.add(key);
    if (!isRecord(own) || depth > MAX_DEPTH) return own;
    spend(JSON.stringify(own).length);
    return [...textsOf(own.extends).map((parent) => extended(parent, depth + 1)), own].reduce(deepMerge, {});
  };
  const resolve = (value: unknown, depth: number): unknown => {
    spend(typeof value === 'string' ? value.length : 0);
    if (isRecord(value))
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, resolve(item, depth)]));
    if (!Array.isArray(value)) return value;
    if (value[0] !== REFERENCE) return value.map((item) => resolve(item, depth));
    const [, key = '', ...keys] = textsOf(value);
    const target = valueAt(extended(key, depth), ...keys);
    return depth > MAX_DEPTH ? undefined : resolve(target, depth + 1);
  };
  return recordOf(resolve(extended(name, 0), 0));
}

const itemsOf = (...scripts: unknown[]): unknown[] => scripts.flat(MAX_DEPTH);

function taskOf(name: string, job: GitlabConfig, config: GitlabConfig, file: string): Task {
  const variables = {
    ...(valueAt(job, 'inherit', 'variables') === false ? {} : recordOf(config.variables)),
    ...recordOf(job.variables),
  };
  const env = knownEnv(
    Object.fromEntries(Object.entries(variables).map(([key, value]) => [key, valueAt(value, 'value') ?? value])),
  );
  // These run in one shell, so that a `cd` holds for the lines after it.
  const script = textsOf(itemsOf(job.before_script, job.script))
    .map((line) => line.trimEnd())
    .join('\n');
  const text = script.replaceAll(/'[^'\n]*'|\$(?:(\w+)|\{(\w+)\})/g, (whole, bare?: string, braced?: string) => {
    const variable = bare ?? braced ?? '';
    const value = variable === 'CI_PROJECT_DIR' ? '.' : scalarText(valueAt(env, variable));
    return value !== undefined && /^[\w ./:=,@+-]*$/.test(value) && !script.includes(`${variable}=`) ? value : whole;
  });
  const notRun =
    reasonNotToRun(job) ??
    (textsOf(job.tags).some((tag) => /windows|win32/i.test(tag)) ? 'it does not run on Linux' : undefined);
  const after = textsOf(itemsOf(job.after_script)).map((line) => ({
    text: line.trimEnd(),
    notRun: 'it is in `after_script`, whose failure does not fail the job',
  }));
  return {
    kind: 'gitlab',
    file,
    name,
    directory: '.',
    lines: [{ text, env, notRun }, ...after],
    hasServices: listOf(job.services).length > 0,
  };
}

function read(file: string, project: TaskSource): TaskFile {
  const unread: Unread[] = [];
  const written = withIncludes(file, project, new Set(), unread);
  const spend = workLimit(file);
  const defaults = {
    before_script: written.before_script,
    after_script: written.after_script,
    services: written.services,
    ...recordOf(written.default),
  };
  const config = { ...written, default: defaults };
  const names = Object.keys(written).filter((name) => !name.startsWith('.') && !KEYWORDS.has(name));
  const tasks = names.flatMap((name) => {
    const missing = new Set<string>();
    const own = resolveJob(name, config, missing, spend);
    const job: GitlabConfig = {
      ...(valueAt(own, 'inherit', 'default') === false ? {} : resolveJob('default', config, missing, spend)),
      ...own,
    };
    if (missing.size > 0)
      unread.push({
        file,
        reason: `its job \`${name}\` builds on ${[...missing].join(', ')}, which cannot be read here`,
      });
    else if (own.script === undefined) unread.push({ file, reason: `its job \`${name}\` has no script of its own` });
    for (const item of itemsOf(job.before_script, job.script, job.after_script).filter(isRecord))
      unread.push({
        file,
        reason: `its job \`${name}\` has a command that YAML reads as a map, and that needs quotes: ${Object.keys(item).join(' ')}`,
      });
    return own.script === undefined ? [] : [taskOf(name, job, config, file)];
  });
  return { tasks, unread };
}

export const gitlab: TaskReader = { kind: 'gitlab', files: ['.gitlab-ci.yml'], read };
