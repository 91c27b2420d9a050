import { expect, it } from 'vitest';

import { typeErrorIdentity } from '../../../src/tools/ts/shared/type-errors.ts';

const toNumber = (type: string) => `Type '${type}' is not assignable to type 'number'.`;

it.each([
  ['string', 'string'],
  ['undefined | string', 'string | undefined'],
  ['"it\'s" | "b" | ... 9 more ... | 5 | -1n | true', 'bigint | boolean | number | string'],
  ['Order', '…'],
  ['Order | Invoice<string, { a: 1 }> | null', 'null | …'],
  ["{ 'a-b': string | null; c: { d: number; }; }", '…'],
  ['{ a: string; b: null | number; cut...', '…'],
  ['(a: string | null) => void | undefined', '…'],
  ['[string, null | number]', '…'],
  ['readonly string[]', 'string[]'],
  ['Promise<string | Order>', 'Promise<string | …>'],
])('the type %s is known as %s', (type, shape) => {
  expect(typeErrorIdentity(toNumber(type))).toEqual({ stableMessage: "Type '…'.", detail: `${shape}, number` });
});

it.each([
  ["Cannot find name 'orders'. Did you mean 'order'?", 'orders'],
  ["Cannot find module '../../lib/v2' or its corresponding type declarations.", './lib/v2'],
  ["Could not find a declaration file for module 'ms'. '/x/ms@2/index.js' implicitly has an 'any' type.", 'ms'],
  ["Module '\"./a\"' has no exported member 'b'.", 'b'],
  ["Property 'size' does not exist on type 'Order'.", 'size, …'],
  ["Property 'id' is missing in type '{ a: string; }' but required in type 'Order'.", 'id, …, …'],
  ["Object literal may only specify known properties, and 'b' does not exist in type 'Order'.", 'b, …'],
  ["Type '{}' is missing the following properties from type 'Order': a, b, and 2 more.", '…, …'],
  ["Operator '+' cannot be applied to types 'boolean' and 'number'.", 'boolean, number'],
  [`${toNumber('Order')}\n  Types of property 'a' are incompatible.\n    ${toNumber('string')}`, '…, number'],
  ["Parameter 'order' implicitly has an 'any' type.", undefined],
  ["'order' is possibly 'undefined'.", undefined],
])('%j has the detail %j', (message, detail) => {
  expect(typeErrorIdentity(message).detail).toBe(detail);
});
