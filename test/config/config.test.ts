import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { removeJson, setJson } from '../../src/lib/formats/json-edit.ts';
import { parseJsonc } from '../../src/lib/formats/json.ts';
import { projectWith, ran, sh } from '../support/checks.ts';
import { project } from '../support/project.ts';

describe('a bad config is exit 2, naming the file and the cause', () => {
  test.each([
    ['{ "check": {} }', 'unknown key "check". Did you mean "checks"?'],
    ['{ "checks": { "lnit": "oxlint" } }', 'Did you mean "lint"?'],
    ['{ "checks": { "spel": false } }', 'Did you mean "spell"?'],
    ['{ "checks": { "lint": "oxlnt" } }', 'Did you mean "oxlint"?'],
    [
      '{ "checks": { "lint": { "use": "oxlint", "timeuot": 1 } } }',
      'unknown key "checks.lint.timeuot". Did you mean "timeout"?',
    ],
    ['{ "checks": { "a": { "command": "x", "arg": [] } } }', 'Did you mean "args"?'],
    ['{ "checks": { "a": { "command": "x", "args": "y" } } }', '"checks.a.args" must be a list'],
    ['{ "checks": { "a": { "args": [] } } }', 'needs a "command"'],
    ['{ "checks": { "../a": { "command": "x" } } }', 'cannot name a check'],
    ['{ "checks": { "lint": true } }', '"checks.lint" must be'],
    ['{ "checks": { "a": { "command": null, "args": [] } } }', '"checks.a.command" must be a string'],
    ['{ "checks": { "a": { "command": "x", "args": ["\\u0000"] } } }', 'no argument or variable can hold'],
    ['{ "timeout": -1 }', '"timeout" is not valid'],
    ['{ "targets": { "a": { "lang": "ts", "root": "../x" } } }', 'not a directory in the project'],
    ['{ "targets": { "lint": { "lang": "ts" } } }', 'cannot name a target'],
    ['{ "extends": "./absent.json" }', 'cannot be found'],
    ['{ "extends": "./checkride.config.json" }', 'leads back to this file'],
    ['{\n  "checks": {\n', ':3:1: invalid JSON'],
    ['<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> b\n', 'merge-conflict markers'],
    ['[]', 'must be an object'],
    ['null', 'must be an object'],
    ['', 'invalid JSON'],
    [`${' '.repeat(1024 * 1024)}{}`, 'larger than the limit of 1 MB'],
    ['['.repeat(100_000), 'nested too deeply'],
    [Buffer.from('\uFEFF{}', 'utf16le'), 'Save it as UTF-8'],
  ])('case %#', async (text, message) => {
    const { exitCode, stderr } = await project({ 'checkride.config.json': text }).cli();
    expect({ exitCode, stderr }).toEqual({ exitCode: 2, stderr: expect.stringContaining(message) });
    expect(stderr).toContain('checkride.config.json');
  });

  test('extends past its depth', async () => {
    const chain = Object.fromEntries(
      Array.from({ length: 20 }, (_, index) => [`${index}.json`, { extends: `./${index + 1}.json` }]),
    );
    const { stderr } = await projectWith({}, chain, { extends: './0.json' }).cli();
    expect(stderr).toContain('past the limit of 16 levels');
  });
});

test('a config with a byte order mark, CRLF, tabs, comments and trailing commas is read', async () => {
  const place = project({
    'checkride.config.json': '\uFEFF{\r\n\t// why\r\n\t"checks": { "é": { "command": "true", }, },\r\n}',
  });
  expect((await place.cli(['--strict'])).exitCode).toBe(0);
  expect(ran(place)).toEqual(['é']);
});

test('extends layers packages and files left to right: objects merge, and lists replace', async () => {
  const place = projectWith(
    { a: { args: ['-c', 'echo local'] }, dropped: false },
    {
      'node_modules/@acme/preset/package.json': { exports: './preset.json' },
      'node_modules/@acme/preset/preset.json': {
        checks: { a: sh('echo preset', { description: 'kept' }), b: sh('echo preset'), dropped: sh('false') },
      },
      'node_modules/plain/checkride.config.json': { checks: { c: sh('true') } },
      'team.json': { checks: { b: { args: ['-c', 'echo team'] } } },
    },
    { extends: ['@acme/preset', 'plain', './team.json'] },
  );
  expect((await place.cli()).exitCode).toBe(0);
  expect(ran(place)).toEqual(['a', 'b', 'c']);
  expect([place.read('.check/a.stdout.txt'), place.read('.check/b.stdout.txt'), place.check('a').description]).toEqual([
    'local\n',
    'team\n',
    'kept',
  ]);
});

test('a JSON edit sets its value, and removing it restores every byte', async () => {
  const document = fc.dictionary(fc.stringMatching(/^[a-z]{1,4}$/), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 4 });
  await fc.assert(
    fc.property(
      document,
      fc.constantFrom('', '  ', '    ', '\t'),
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom('', '\uFEFF'),
      fc.string(),
      (value, indent, eol, mark, added) => {
        const text = mark + JSON.stringify(value, null, indent).replaceAll('\n', eol);
        const edited = setJson(text, ['OURS', 'list', -1], added, 'file');
        expect(JSON.stringify(parseJsonc(edited, 'file'))).toBe(
          JSON.stringify({ ...Object(parseJsonc(text, 'file')), OURS: { list: [added] } }),
        );
        expect(removeJson(edited, ['OURS'], 'file')).toBe(text);
      },
    ),
    { seed: 1 },
  );
});
