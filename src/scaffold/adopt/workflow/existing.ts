import path from 'node:path';

import { globbySync } from 'globby';
import { parseDocument } from 'yaml';

import { readText } from '../../../lib/fs/files.ts';
import { compareText, withoutBom } from '../../../lib/text.ts';
import { isRecord, stringAt, valueAt } from '../../../lib/unknown.ts';
import { WORKFLOWS_DIR } from '../../../model/names.ts';
import { checkoutOf } from '../../../project/root.ts';
import type { Repository } from '../../../discovery/projects.ts';

/** A workflow or a composite action that the repository has already. */
export interface ExistingWorkflow {
  readonly text: string;
  /** `undefined` when the file does not parse. */
  readonly data: unknown;
}

export function readWorkflows({ root, files }: Repository): ExistingWorkflow[] {
  const globs = [`${WORKFLOWS_DIR}/*.{yml,yaml}`, '.github/actions/*/action.{yml,yaml}'];
  const found = globbySync(globs, { cwd: checkoutOf(root), absolute: true }).toSorted(compareText);
  const actions = files.filter((file) => /\/action\.ya?ml$/.test(file)).map((file) => path.join(root, file));
  return [...new Set([...found, ...actions])].map((file) => {
    const text = withoutBom(readText(file) ?? '').replaceAll('\r\n', '\n');
    // The failsafe schema reads the version 3.10 as it is written.
    const document = parseDocument(text, { schema: 'failsafe' });
    return { text, data: document.errors.length === 0 ? document.toJS() : undefined };
  });
}

/** The values that the workflows give to an input of an action, with those of a matrix or a variable filled in. */
export function inputValues(workflows: readonly ExistingWorkflow[], action: string, input: string): string[] {
  return workflows.flatMap(({ data }) => {
    const jobs = valueAt(data, 'jobs');
    return (isRecord(jobs) ? Object.values(jobs) : [valueAt(data, 'runs')]).flatMap((job) => {
      const resolve = (value: string): unknown => {
        const [, context, name = ''] = /^\$\{\{\s*(matrix|env|inputs)\.([\w-]+)\s*\}\}$/.exec(value) ?? [];
        if (context === 'env') return valueAt(job, 'env', name) ?? valueAt(data, 'env', name);
        if (context === 'inputs') return valueAt(data, 'inputs', name, 'default');
        if (context === undefined) return value;
        const matrix = valueAt(job, 'strategy', 'matrix');
        return [matrix, valueAt(matrix, 'include')].flat().flatMap((entry) => valueAt(entry, name));
      };
      return [valueAt(job, 'steps')]
        .flat()
        .filter((step) => stringAt(step, 'uses')?.startsWith(`${action}@`))
        .flatMap((step) => resolve(stringAt(step, 'with', input) ?? ''))
        .flatMap((value) => (typeof value === 'string' && /^[\w.*/<>=^~ |-]+$/.test(value) ? [value] : []));
    });
  });
}

const PINNED_ACTION = /^[ \t-]*uses:\s*["']?([\w./-]+)@([\da-f]{40})["']?([ \t]+#[ \w.=@/:-]*$)?/gm;

/** For each action that is pinned to a commit: that commit, and the comment that names its version. */
export function actionPins(workflows: readonly ExistingWorkflow[]): Record<string, string> {
  const matches = workflows.flatMap(({ text }) => [...text.matchAll(PINNED_ACTION)]);
  return Object.fromEntries(matches.map(([, name, commit, note = '']) => [name, `${commit} ${note.trim()}`.trim()]));
}

/** The licence notice at the top of a workflow, which a header check would want on ours too. */
export function licenseHeader(workflows: readonly ExistingWorkflow[]): string | undefined {
  return workflows
    .map(({ text }) => /^(?:#.*\n)+/.exec(text.replace(/^---\n/, ''))?.[0])
    .find((comment) => comment !== undefined && /copyright|licen[cs]ed? (to|under)|SPDX-/i.test(comment));
}
