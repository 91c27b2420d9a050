import fs from 'node:fs';

import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { findingsFor } from '../../src/findings.ts';
import { projectWith, ran, sh } from '../support/checks.ts';
import { expectExit } from '../support/exit.ts';
import { guardAfter } from '../support/guard.ts';
import { BASELINE, keysIn } from '../support/legacy-repo.ts';
import { type Files, type Project, project } from '../support/project.ts';

const SOURCE = 'alpha one two\nbeta three four\ngamma five six\n';
const REPLAY = 'cat out.txt; cat err.txt >&2; exit $(cat code.txt)';

/** A project whose custom check prints what `prints` last gave it. */
function scanned(findings: unknown, options: object = {}, files: Files = {}) {
  const checks = { links: false, scan: sh(REPLAY, { findings, ...options }) };
  return projectWith(checks, { 'a.c': SOURCE, 'b c.c': SOURCE, ...files }).commit();
}

const prints = (repo: Project, out: string | object, code = 1, err = '') =>
  repo.write({ 'out.txt': out, 'err.txt': err, 'code.txt': String(code) });

async function findingsOf(repo: Project, exitCode = 1) {
  expectExit(await repo.cli([]), exitCode);
  return findingsFor(repo.check('scan'), repo.path('.check'), { repoRoot: repo.dir })?.map(
    ({ file, line, column, rule, message, gates }) => [file, line, column, rule, message, gates],
  );
}

const result = (uri: string, startLine: number, text: string, more: object = {}) => ({
  ruleId: 'r1',
  message: { text },
  locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine } } }],
  ...more,
});
const sarif = (results: object[], run: object = {}) => ({
  version: '2.1.0',
  runs: [{ tool: { driver: { name: 'scan' } }, results, ...run }],
});
const checkstyle = (body: string) => `<?xml version="1.0"?>\n<checkstyle version="4.3">${body}</checkstyle>\n`;

const FORMATS: [string, unknown, (messages: string[]) => string][] = [
  ['lines', 'lines', (messages) => messages.map((text, at) => `a.c:${at + 1}: ${text}\n`).join('')],
  [
    'a pattern',
    { pattern: String.raw`^(?<message>.+)\n --> (?<file>.+)@(?<line>\d+)$` },
    (messages) => messages.map((text, at) => `${text}\r\n --> a.c@${at + 1}\r\n`).join(''),
  ],
  ['sarif', 'sarif', (messages) => JSON.stringify(sarif(messages.map((text, at) => result('a.c', at + 1, text))))],
  [
    'checkstyle',
    'checkstyle',
    (messages) =>
      checkstyle(
        `<file name="a.c">${messages.map((text, at) => `<error line="${at + 1}" message="${text}"/>`).join('')}</file>`,
      ),
  ],
];

describe.each(FORMATS)('%s', (_name, findings, report) => {
  async function baselined(...messages: string[]) {
    const repo = prints(scanned(findings), report(messages));
    expectExit(await repo.cli(['baseline']), 0);
    expect(keysIn(repo, 'scan')).toHaveLength(messages.length);
    return repo;
  }

  test('old findings are green, a new one is red, and a fix is ratcheted', async () => {
    const repo = await baselined('first', 'second');
    expect(expectExit(await repo.cli([]), 0)).toContain('2 baselined');
    const said = expectExit(await prints(repo, report(['first', 'second', 'third'])).cli([]), 1);
    expect(said).toMatch(/a\.c:3 \w+ third/);
    expect(said).not.toContain('second');
    expect((await repo.cli(['triage'])).stderr).toMatch(/a\.c:3 \w+ third/);
    expectExit(await prints(repo, report(['first', 'another'])).cli([]), 1);
    expectExit(await prints(repo, report(['first'])).cli([]), 0);
    expect(keysIn(repo, 'scan')).toHaveLength(1);
    expectExit(await prints(repo, report(['first', 'second'])).cli([]), 1);
    expectExit(await prints(repo, report([]), 0).cli([]), 0);
    expect(keysIn(repo, 'scan')).toEqual([]);
  });

  test('a crash is red, masks nothing and prunes nothing', async () => {
    const repo = await baselined('first', 'second');
    const baseline = repo.read(BASELINE);
    const crashes: [string, number, string][] = [
      [report(['first']), 2, 'crashed with exit code 2'],
      [report([]), 1, 'no finding says why'],
      ['the config is broken', 1, 'the config is broken'],
      [report(['first', 'Syntax error: unexpected end']), 1, 'could not parse a file'],
    ];
    for (const [out, code, reason] of crashes) {
      expect(expectExit(await prints(repo, out, code).cli([]), 1)).toContain(reason);
      expect(repo.check('scan').baselined).toBeUndefined();
      expectExit(await repo.cli(['baseline']), 1);
      expect(repo.read(BASELINE)).toBe(baseline);
    }
  });

  test('a secret in a message is not stored, and another secret is new', async () => {
    const repo = await baselined(
      'found hunter2hunter2',
      'password is [shibboleth]',
      'ABC1234 key 987654321 is too long',
    );
    expect(repo.read(BASELINE)).not.toMatch(/hunter2|shibboleth|ABC1234|987654321/);
    expectExit(await repo.cli([]), 0);
    expectExit(await prints(repo, report(['found swordfish'])).cli([]), 1);
  });

  test('a size may fall but not rise, and the number of another line may change', async () => {
    const messages = (size: number, line: number) => report([`f is too complex (${size})`, `see line ${line}`]);
    const repo = await baselined('f is too complex (12)', 'see line 7');
    expectExit(await prints(repo, messages(13, 7)).cli([]), 1);
    expectExit(await prints(repo, messages(11, 70)).cli([]), 0);
    expectExit(await prints(repo, messages(12, 70)).cli([]), 1);
  });
});

describe('plain text', () => {
  test('is read as compilers print it, from both streams', async () => {
    const out = [
      '12:30:45: starting',
      '2027-01-02T12:30:45: loaded',
      '\u001B[1m./a.c:1:2:\u001B[0m warning: unused [-Wall]\r',
      '    1 | x = a:1: b',
      'Scanning\rb c.c:2: E501 too wide',
      'a.c(3,4): error TS2322: wrong',
      '3 problems',
    ].join('\n');
    const repo = scanned('lines');
    expect(await findingsOf(prints(repo, out, 1, `${repo.path('a.c')}:2:1: [error] é`))).toEqual([
      ['a.c', 1, 2, '-Wall', 'unused', true],
      ['a.c', 2, 1, 'error', 'é', true],
      ['a.c', 3, 4, 'TS2322', 'wrong', true],
      ['b c.c', 2, undefined, 'E501', 'too wide', true],
    ]);
  });

  test('that holds an old finding and a new kind of failure is red', async () => {
    const old = 'a.c:1: first\nb c.c:1: second\nerror: aborting due to 2 errors\n';
    const repo = prints(scanned('lines'), old);
    expectExit(await repo.cli(['baseline']), 0);
    const baseline = repo.read(BASELINE);
    const failures = [
      'Traceback (most recent call last):\n  File "x.py", line 1\nKeyError',
      'TypeError: no\n    at main (/x/y.js:1:2)',
      'Segmentation fault (core dumped)',
      'scan: error: cannot read c.c',
      'go: errors parsing go.mod:\ngo.mod:4: unknown directive',
      'a.c:1:10: fatal error: gen.h: No such file or directory',
      "a.c:1:1: '(' was never closed",
      'a.c:1:1: invalid-syntax: Expected an identifier',
      "vet: a.c:4:8: expected ')', found 'EOF'",
    ];
    for (const err of failures) {
      expect(expectExit(await prints(repo, 'a.c:1: first\n', 1, err).cli([]), 1)).toMatch(
        /did not finish|could not parse/,
      );
      expectExit(await repo.cli(['baseline']), 1);
      expect(repo.read(BASELINE)).toBe(baseline);
    }
    // This may be why it stopped, so the finding that is missing may not be fixed.
    expectExit(await prints(repo, 'a.c:1: first\nscan.cfg:1:1: unknown option\n').cli([]), 1);
    expect(repo.read(BASELINE)).toBe(baseline);
    expectExit(await prints(repo, 'a.c:1: first\nerror: aborting due to 1 errors\n').cli([]), 0);
  });

  test('an old finding does not hide a new one in another form', async () => {
    const old = "a.c: In function 'f':\na.c:1: unused ‘x’\nTime: 3 s\n";
    const repo = prints(scanned('lines'), old);
    expectExit(await repo.cli(['baseline']), 0);
    expectExit(await prints(repo, "a.c:1: unused 'x'\n").cli([]), 0);
    const forms = [
      ['./b c.c: misnamed', 'b c.c error misnamed'],
      ['b c.c:3:4 error MD013/line-length Wide', 'b c.c:3:4 MD013 Wide'],
      ['b c.c:3.4-3.9: wrong', 'b c.c:3:4 error wrong'],
    ];
    for (const [line, reported] of forms)
      expect(expectExit(await prints(repo, old + line).cli([]), 1)).toContain(reported);
    expect(expectExit(await repo.cli(['baseline']), 0)).toContain('+ scan b c.c:3:4:error:wrong');
    expectExit(await prints(repo, 'a.c: OK\n', 0).cli([]), 0);
  });

  test.each([
    ['line 90 is too long', 'line 190 is too long', 1],
    ['too long: 2,100 lines', 'too long: 900 lines', 0],
    ['Line length [Expected: 80; Actual: 101]', 'Line length [Expected: 80; Actual: 96]', 0],
  ])('"%s", then "%s", exits %i', async (before, after, exitCode) => {
    const repo = scanned('lines');
    expectExit(await prints(repo, `a.c:1: ${before}`).cli(['baseline']), 0);
    expectExit(await prints(repo, `a.c:1: ${after}`).cli([]), exitCode);
  });

  test('with exit code 0, only warnings pass, unless 0 means findings', async () => {
    const warning = 'a.c:1: warning: odd\n';
    expect(expectExit(await prints(scanned('lines'), warning, 0).cli([]), 0)).toContain('1 warning');
    expectExit(await prints(scanned('lines'), 'a.c:1: unreachable\n', 0).cli([]), 1);
    const strict = scanned({ format: 'lines', exitCodes: [0] });
    expectExit(await prints(strict, warning, 0).cli([]), 1);
    expectExit(await prints(strict, '', 0).cli([]), 0);
    expect(expectExit(await prints(strict, warning, 1).cli([]), 1)).toContain('crashed');
  });

  test("a pattern's size group is held", async () => {
    const repo = scanned({ pattern: String.raw`^(?<file>\S+) (?<message>weighs (?<size>\d+) kB)` });
    expectExit(await prints(repo, 'a.c weighs 20 kB').cli(['baseline']), 0);
    expectExit(await prints(repo, 'a.c weighs 21 kB').cli([]), 1);
    expectExit(await prints(repo, 'a.c weighs 19 kB').cli([]), 0);
  });

  test('a pattern that backtracks without end fails its check', async () => {
    const repo = prints(scanned({ pattern: '^(?<message>(a+)+)$' }), `${'a'.repeat(80)}!`, 0);
    expect(expectExit(await repo.cli([]), 1)).toContain('the pattern took over 3 s');
  });
});

test.each([
  [{ pattern: '(' }, 'Unterminated group'],
  [{ pattern: '(?P<message>.*)' }, 'JavaScript regular expression'],
  [{ pattern: '(?<file>.*)' }, 'needs the group (?<message>'],
  [{ pattern: '(?<lines>.)(?<message>.*)' }, 'Did you mean "line"?'],
  [{ pattern: '(?<message>.*)', format: 'lines' }, 'either "format" or "pattern"'],
  [{ format: 'lines', exitCode: 2 }, 'Did you mean "exitCodes"?'],
  ['junit', '"lines" or "sarif" or "checkstyle"'],
])('%j is exit 2', async (findings, message) => {
  const said = expectExit(await scanned(findings).cli([]), 2);
  expect(said).toContain('checkride.config.json');
  expect(said).toContain('checks.scan.findings');
  expect(said).toContain(message);
});

describe('a structured report', () => {
  test('in SARIF names files and rules in each way that the standard allows', async () => {
    const repo = scanned('sarif');
    const at = (artifactLocation: object) => [{ physicalLocation: { artifactLocation } }];
    const log = sarif(
      [
        result('b%20c.c', 1, 'escaped'),
        result(`file://${repo.path('a.c')}`, 2, 'absolute', { level: 'note' }),
        { ruleIndex: 0, message: { id: 'm', arguments: ['x'] }, locations: at({ uri: 'c.c', uriBaseId: 'SRC' }) },
        { rule: { id: 'r2' }, message: { text: 'indexed' }, locations: at({ index: 0 }) },
        { ruleId: 'r3', message: { text: 'nowhere' } },
        result('a.c', 3, 'suppressed', { suppressions: [{ kind: 'inSource' }] }),
        result('a.c', 3, 'rejected', { suppressions: [{ status: 'rejected' }] }),
        result('a.c', 3, 'passed', { kind: 'pass' }),
      ],
      {
        tool: { driver: { rules: [{ id: 'r0', messageStrings: { m: { text: 'about {0}' } } }] } },
        artifacts: [{ location: { uri: '100%.c' } }],
        originalUriBaseIds: { SRC: { uri: 'src/', uriBaseId: 'TOP' }, TOP: { uri: `file://${repo.dir}/` } },
      },
    );
    const found = await findingsOf(prints(repo, `\n> scan@1.0.0 lint\n\n${JSON.stringify(log)}`));
    expect(found?.map(([file, line, , rule, message]) => [file, line, rule, message])).toEqual([
      [null, null, 'r3', 'nowhere'],
      ['100%.c', null, 'r2', 'indexed'],
      ['a.c', 2, 'r1', 'absolute'],
      ['a.c', 3, 'r1', 'rejected'],
      ['b c.c', 1, 'r1', 'escaped'],
      ['src/c.c', null, 'r0', 'about x'],
    ]);
  });

  const notified = { toolExecutionNotifications: [{ level: 'error', message: { text: 'bad rule' } }] };
  test.each([
    ['sarif', sarif([], { invocations: [{ executionSuccessful: false }] }), 'did not finish'],
    ['sarif', sarif([], { invocations: [notified] }), 'bad rule'],
    ['sarif', sarif([], { results: undefined }), 'does not recognize'],
    ['sarif', { runs: [] }, 'does not recognize'],
    ['sarif', '', 'printed no report'],
    ['checkstyle', checkstyle('<file name="a.c"><exception><![CDATA[x]]></exception></file>'), 'exception in a.c'],
    ['checkstyle', '<html></html>', 'no <checkstyle>'],
  ])('in %s that shows a failure is red even with exit code 0', async (format, out, reason) => {
    expect(expectExit(await prints(scanned(format), out, 0).cli([]), 1)).toContain(reason);
  });

  test.each(FORMATS.slice(2))('in %s never passes when it is cut', async (_name, findings, report) => {
    const whole = report(['first', 'a &lt;b&gt;']).trimEnd();
    const repo = prints(scanned(findings), whole);
    expectExit(await repo.cli(['baseline']), 0);
    const property = fc.asyncProperty(fc.integer({ min: 0, max: whole.length - 1 }), async (length) => {
      expectExit(await prints(repo, whole.slice(0, length)).cli([]), 1);
      expect(repo.check('scan').reason).toBeDefined();
    });
    await fc.assert(property, { seed: 1, numRuns: 15, examples: [[whole.length - 1], [whole.lastIndexOf('/>') + 2]] });
  });
});

describe('a report file', () => {
  const log = sarif([result('a.c', 1, 'first')]);

  test('is read from {report}, outside the project, and is kept as the artifact', async () => {
    const args = ['-c', 'echo noise; cp out.txt "${0#--to=}"; exit 3', '--to={report}'];
    const repo = prints(scanned({ format: 'sarif', exitCodes: [3] }, { args }), log).commit();
    expect(await findingsOf(repo)).toEqual([['a.c', 1, undefined, 'r1', 'first', true]]);
    expect(repo.json(`.check/${repo.check('scan').output_file}`)).toEqual(log);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test('with a fixed name counts only when this run wrote it', async () => {
    const args = ['-c', 'test -e idle || cp out.txt scan.sarif; exit 1'];
    const repo = prints(scanned({ format: 'sarif', file: 'scan.sarif' }, { args }), log);
    expectExit(await repo.cli(['baseline']), 0);
    expectExit(await repo.cli([]), 0);
    expect(expectExit(await repo.write({ idle: '' }).cli([]), 1)).toContain('did not write its report to scan.sarif');
    expect(repo.json('scan.sarif')).toEqual(log);
  });
});

test('findings reach SARIF and annotations', async () => {
  const repo = prints(scanned('lines'), 'a.c:2:3: wrong [some-rule]\n');
  const { stdout, stderr } = await repo.cli(['--sarif', '.check/out.sarif'], { env: { GITHUB_ACTIONS: 'true' } });
  expect(stdout + stderr).toMatch(/::error .*file=a\.c,line=2,col=3.*::wrong/);
  expect(repo.json('.check/out.sarif').runs[0].results).toMatchObject([{ ruleId: 'scan/some-rule' }]);
});

test('a result is cached by its inputs, until the way to read it changes', async () => {
  const repo = prints(scanned('lines', { inputs: ['*.txt'] }), 'a.c:1: warning: odd\n', 0);
  await repo.cli([]);
  expectExit(await repo.cli([]), 0);
  expect(ran(repo)).toEqual(['scan (cached)']);
  const config = repo.json('checkride.config.json');
  config.checks.scan.findings = { format: 'lines', exitCodes: [0] };
  expectExit(await repo.write({ 'checkride.config.json': config }).cli([]), 1);
});

test("a tool in the project's Python environment is found", async () => {
  const tool = { '.venv/bin/acme-scan': '#!/bin/sh\necho "a.c:1: first"; exit 1\n' };
  const repo = projectWith({ scan: { command: 'acme-scan', findings: 'lines' } }, tool);
  expect(expectExit(await repo.cli([]), 1)).toContain('a.c:1 error first');
});

test('a failing test is not grandfathered, whatever it prints', async () => {
  const repo = projectWith({ links: false, test: sh('echo "a.c:1: failed"; exit 1', { findings: 'lines' }) });
  expect(expectExit(await repo.cli(['baseline']), 2)).toContain('test cannot be grandfathered');
});

test('a preset package shares a check', async () => {
  const repo = project({
    'checkride.config.json': { extends: '@acme/preset', checks: { scan: { timeout: 5 } } },
    'node_modules/@acme/preset/checkride.config.json': { checks: { scan: sh(REPLAY, { findings: 'lines' }) } },
    'a.c': SOURCE,
  });
  expectExit(await prints(repo, 'a.c:1: first\n').cli(['baseline']), 0);
  expect(expectExit(await repo.cli([]), 0)).toContain('1 baselined');
  expect(fs.readFileSync(repo.path('.check/scan.stdout.txt'), 'utf8')).toBe('a.c:1: first\n');
});

test('guard reports a change in how findings are read, and not their first use', async () => {
  const config = (findings?: unknown) => ({ 'checkride.config.json': { checks: { scan: sh('scan', { findings }) } } });
  const narrowed = { pattern: '^old(?<message>.*)' };
  expect(await guardAfter(config('lines'), config(narrowed))).toEqual([expect.stringContaining('reads its findings')]);
  expect(await guardAfter(config(), config('lines'))).toEqual([]);
});
