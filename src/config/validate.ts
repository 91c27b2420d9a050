import * as z from 'zod';

import { suggestion } from '../lib/suggest.ts';
import { isRecord } from '../lib/unknown.ts';
import { UserError } from '../model/errors.ts';

type Issue = z.core.$ZodIssue;

const isMismatch = (issue: Issue): boolean =>
  issue.path.length === 0 && (issue.code === 'invalid_type' || issue.code === 'invalid_value');

/** An unknown key shows that the user meant another branch of a union, more surely than a wrong value does. */
const distanceOf = (issues: readonly Issue[]): number =>
  issues.reduce((sum, issue) => sum + (issue.code === 'unrecognized_keys' ? issue.keys.length * 2 : 1), 0);

/** Of a union's branches, follows the one that the user most nearly wrote. */
function innermost(issue: Issue): Issue {
  if (issue.code !== 'invalid_union') return issue;
  const [nearest] = issue.errors
    .filter((branch) => !branch.some(isMismatch))
    .toSorted((a, b) => distanceOf(a) - distanceOf(b));
  const inner = nearest?.find(({ code }) => code === 'unrecognized_keys') ?? nearest?.[0];
  return inner ? innermost({ ...inner, path: [...issue.path, ...inner.path] }) : issue;
}

function keysIn(schema: unknown): string[] {
  if (Array.isArray(schema)) return schema.flatMap(keysIn);
  if (!isRecord(schema)) return [];
  const own = isRecord(schema['properties']) ? Object.keys(schema['properties']) : [];
  return [...own, ...Object.values(schema).flatMap(keysIn)];
}

function expectedBy(issue: Issue): string[] {
  if (issue.code === 'invalid_union') return issue.errors.flat().flatMap(expectedBy);
  if (issue.code === 'invalid_value') return issue.values.map((value) => JSON.stringify(value));
  if (issue.code !== 'invalid_type') return [];
  return [
    issue.expected === 'array'
      ? 'a list'
      : ['object', 'record'].includes(issue.expected)
        ? 'an object'
        : `a ${issue.expected}`,
  ];
}

function describe(issue: Issue, schema: z.ZodType): string {
  const at = (...more: string[]): string => [...issue.path.map(String), ...more].join('.');
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const known = keysIn(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })).filter(
      (name) => name !== key,
    );
    return `unknown key "${at(key)}".${suggestion(key, known) || ' Remove it.'}`;
  }
  const subject = issue.path.length === 0 ? 'the file' : `"${at()}"`;
  const expected = [...new Set(expectedBy(issue))];
  return expected.length > 0
    ? `${subject} must be ${expected.join(' or ')}.`
    : `${subject} is not valid: ${issue.message}.`;
}

/** Checks a parsed file against its schema. `name` is the file named in an error. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, name: string): z.infer<Schema> {
  const result = schema.safeParse(value, { jitless: true });
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, 5).map((issue) => `${name}: ${describe(innermost(issue), schema)}`);
  throw new UserError(problems.join('\n'));
}
