import path from 'node:path';

import * as fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';

import { findingsFor } from '../../src/findings.ts';
import { parseMarkdown, plainTextOf } from '../../src/lib/formats/markdown.ts';
import { annotationLines, withoutCommands } from '../../src/report/github/annotations.ts';
import { sh } from '../support/checks.ts';
import { findingsIn, OXLINT_CONFIG, toolsOnPath } from '../support/ci.ts';
import { Project, project, tempDir } from '../support/project.ts';
import { validSarif } from '../support/sarif.ts';

const HOSTILE = '::error::planted ##[add-mask]x ``` | <img src=x>';

describe('a red run of a project below the top of its repository', () => {
  const app = new Project(path.join(tempDir(), 'app'));
  const sarifFile = path.join(tempDir(), 'new/log.sarif');
  const jobSummary = project();
  let run: Awaited<ReturnType<Project['cli']>>;
  const results = () => validSarif(new Project(path.dirname(sarifFile)).read('log.sarif')).runs[0].results;

  beforeAll(async () => {
    const checks = { lint: 'oxlint', 'odd|<b>': sh(`echo '${HOSTILE}'; exit 3`), fine: sh('true') };
    app.write({ 'checkride.config.json': { checks }, '.oxlintrc.json': OXLINT_CONFIG, 'old.js': 'debugger;\n' });
    app.env = { PATH: toolsOnPath('oxlint') };
    new Project(path.dirname(app.dir)).commit();
    await app.cli(['baseline']);
    app.write({ 'a, é%.js': 'var a;\ndebugger;\n', 'README.md': '[gone](gone.md)\n' });
    const env = { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: jobSummary.path('summary.md') };
    run = await app.cli(['--json', '--digest', '--sarif', sarifFile], { env });
  });

  test('SARIF holds every tool, and marks what is grandfathered', () => {
    const rows = results().map(
      ({ ruleId, level, baselineState, suppressions, locations: [{ physicalLocation: at }] }) =>
        [ruleId, level, baselineState, suppressions.length, at.artifactLocation.uri, at.region.startLine].join(' '),
    );
    expect(rows.toSorted()).toMatchInlineSnapshot(`
      [
        "links/missing-file error new 0 app/README.md 1",
        "oxlint/eslint(no-debugger) error new 0 app/a%2C%20%C3%A9%25.js 2",
        "oxlint/eslint(no-debugger) error unchanged 1 app/old.js 1",
        "oxlint/eslint(no-var) warning new 0 app/a%2C%20%C3%A9%25.js 1",
      ]
    `);
    const [invocation] = JSON.parse(new Project(path.dirname(sarifFile)).read('log.sarif')).runs[0].invocations;
    expect(invocation).toMatchObject({
      executionSuccessful: false,
      toolExecutionNotifications: [{ message: { text: 'odd|<b>: exited with code 3' } }],
    });
  });

  test('new findings become annotations, on stderr, and no tool can issue a command', () => {
    expect(JSON.parse(run.stdout).ok).toBe(false);
    expect(run.stderr).toContain('planted');
    expect(run.stderr).not.toContain('##[');
    expect(run.stderr.split('\n').filter((line) => line.trim().startsWith('::'))).toMatchInlineSnapshot(`
      [
        "::warning file=app/a%2C é%25.js,line=1,col=1,title=lint%3A eslint(no-var)::Unexpected var, use let or const instead.",
        "::error file=app/README.md,line=1,col=1,title=links%3A missing-file::gone.md does not exist",
        "::error title=odd|<b>::exited with code 3",
        "::error file=app/a%2C é%25.js,line=2,col=1,title=lint%3A eslint(no-debugger)::\`debugger\` statement is not allowed",
      ]
    `);
  });

  test("the job summary keeps a tool's text as text", () => {
    const { tokens } = parseMarkdown(jobSummary.read('summary.md'));
    const texts = tokens.map((token) => (token.type === 'inline' ? plainTextOf(token) : token.content)).join('\n');
    expect(texts).toContain('checkride: 3 of 4 checks failed');
    expect(tokens.filter((_, index) => tokens[index - 1]?.type === 'td_open').map(plainTextOf)).toContain('odd|<b>');
    expect(texts).toContain(HOSTILE);
    expect(JSON.stringify(tokens)).not.toMatch(/"type":"(html_|link_open|image)/);
  });

  test('findingsFor gives the findings of a check with a parser, and null for any other', () => {
    const findings = findingsIn(app.path('.check'), app.dir);
    expect(findings.lint.map(({ file, line, gates }) => [file, line, gates])).toEqual([
      ['a, é%.js', 1, false],
      ['a, é%.js', 2, true],
      ['old.js', 1, true],
    ]);
    expect(findings).toMatchObject({
      links: [{ file: 'README.md', line: 1 }],
      fine: null,
      'odd|<b>': null,
      types: null,
    });
  });

  test('findingsFor trusts no crash, no damaged artifact and no name that leads out', () => {
    const check = app.check('lint');
    const artifact = app.read('.check/lint.json');
    const given = (text: string, change = {}) =>
      findingsFor({ ...check, ...change }, project({ 'lint.json': text }).dir, { repoRoot: app.dir });
    expect(given(artifact)).toHaveLength(3);
    expect([
      given(artifact.slice(0, 200)),
      given(''),
      given('{"number_of_files":1,"diagnostics":[]}'),
      given(artifact, { exit_code: 134 }),
      given(artifact, { output_file: 'gone.json' }),
      given(artifact, { output_file: app.path('.check/lint.json') }),
    ]).toEqual(Array.from({ length: 6 }, () => null));
  });

  test('fingerprints survive lines added above', async () => {
    const prints = () => results().map(({ partialFingerprints }) => partialFingerprints['checkride/v1']);
    const before = prints();
    await app.write({ 'a, é%.js': '\n// above\nvar a;\ndebugger;\n' }).cli(['--sarif', sarifFile]);
    expect(prints()).toEqual(before);
    expect(new Set(before).size).toBe(4);
  });
});

test('--sarif overwrites no other file, and a run that dies leaves no old log', async () => {
  const repo = project({ 'checkride.config.json': { checks: { a: sh('true') } }, 'notes.txt': 'mine' });
  for (const name of ['notes.txt', '.']) expect((await repo.cli(['--sarif', name])).exitCode).toBe(2);
  expect(repo.read('notes.txt')).toBe('mine');
  const { exitCode, stderr } = await repo.cli(['--sarif', 'log.json'], {
    env: { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: repo.dir },
  });
  expect([exitCode, validSarif(repo.read('log.json')).runs[0].results]).toEqual([0, []]);
  expect(stderr).toContain('could not write the job summary');
  expect((await repo.cli(['--sarif', 'log.json', '--only', 'nothing'])).exitCode).toBe(2);
  expect(repo.has('log.json')).toBe(false);
});

test('no text can add a workflow command or a property to one', async () => {
  const text = fc
    .array(fc.constantFrom('::', ':', '\n', '\r', ' ', ',', '%0A', '##[', '#', 'line=1', 'a'))
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.property(text, (any) => {
      expect(withoutCommands(any)).not.toMatch(/^\s*::|##\[/m);
      const line = annotationLines([{ level: 'error', title: `t${any}`, message: any, file: `f${any}` }], '/');
      expect(line).toMatch(/^::error file=[^:,\r\n]*,title=[^:,\r\n]*::[^\r\n]*\n$/);
    }),
    { seed: 1, numRuns: 300 },
  );
});
