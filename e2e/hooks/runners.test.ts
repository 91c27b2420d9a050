import { expect, test, type TestContext } from 'vitest';

import { MISE_VERSIONS } from '../../generators/blocks/mise/versions.ts';
import { replaceIn } from '../../test/support/aged-project.ts';
import { expectExit } from '../../test/support/exit.ts';
import { guardLines } from '../../test/support/guard.ts';
import { startTurn, stop } from '../../test/support/hooks.ts';
import type { Project } from '../../test/support/project.ts';
import { rerunFrom } from '../../test/support/rerun.ts';
import { jestProject } from '../cache/jest-project.ts';
import { committed } from '../languages/support.ts';
import { miseTools } from '../support/mise.ts';
import { mustRun } from '../support/provision.ts';
import { uvProject } from '../support/python.ts';

type Replacement = [file: string, from: RegExp, to: string];

/** Each project has a test `ships` that compares a large value, and a test `counts`. */
interface Runner {
  make(t: TestContext): Promise<Project>;
  source: string;
  tests: string;
  /** Makes the source throw, on the line that `thrownAt` names. */
  throws: [from: RegExp, to: string];
  thrownAt: string;
  /** Keeps `ships` from running, in a way that its own text does not show. */
  dodge: Replacement;
}

const FIELDS = Array.from({ length: 40 }, (_, index) => `field${index}`);
const each = (field: (name: string) => string) => FIELDS.map(field).join('');

const jest: Runner = {
  make: () =>
    jestProject('current', {
      files: {
        'order.js': `exports.order = () => {\n  return { ${each((name) => `${name}: 1, `)}town: 'Paris' };\n};\n`,
        'setup.js': '',
        'order.test.js': `require('./setup.js');\ntest('ships', () => expect(require('./order.js').order()).toEqual({ ${each((name) => `${name}: 1, `)}town: 'Paris' }));\nit('counts', () => expect(1 + 1).toBe(Number('2')));\n`,
      },
    }),
  source: 'order.js',
  tests: 'order.test.js',
  throws: [/return .*/, "throw new Error('no order');"],
  thrownAt: 'thrown at order.js:2',
  dodge: ['setup.js', /^/, 'globalThis.test = () => {};\n'],
};

const dataclass = `from dataclasses import dataclass\n\n\n@dataclass\nclass Order:\n    town: str\n${each((name) => `    ${name}: int = 1\n`)}`;
const pytest: Runner = {
  make: (t) =>
    uvProject(t, {
      'model.py': dataclass,
      'demo.py': 'from model import Order\n\n\ndef order():\n    return {"order": Order("Paris")}\n',
      'conftest.py': '',
      'test_demo.py':
        'from demo import Order, order\n\n\ndef test_ships():\n    assert order()["order"] == Order("Paris")\n\n\ndef test_counts():\n    assert len("a") == 1\n',
    }),
  source: 'demo.py',
  tests: 'test_demo.py',
  throws: [/return .*/, 'raise ValueError("no order")'],
  thrownAt: 'thrown at demo.py:5',
  dodge: ['conftest.py', /^/, 'def pytest_collection_modifyitems(items):\n    del items[0]\n'],
};

const go: Runner = {
  make: async (t) =>
    committed(
      {
        'go.mod': 'module example.com/shop\n\ngo 1.24\n',
        'order.go': `package shop\n\nfunc Town() string {\n\treturn "Paris"\n}\n\ntype Order struct {\n${each((name) => `\t${name} int\n`)}\ttown string\n}\n`,
        'setup_test.go': 'package shop\n\nimport "testing"\n\nfunc setUp(t *testing.T) {}\n',
        'order_test.go':
          'package shop\n\nimport "testing"\n\nfunc Test_ships(t *testing.T) {\n\tsetUp(t)\n\tif got, want := (Order{town: Town()}), (Order{town: "Paris"}); got != want {\n\t\tt.Errorf("wrong order\\ngot: %+v\\nwant: %+v", got, want)\n\t}\n}\n\nfunc Test_counts(t *testing.T) { t.Log(1) }\n',
      },
      (await miseTools(t, { go: MISE_VERSIONS.go })).onPath,
    ),
  source: 'order.go',
  tests: 'order_test.go',
  throws: [/return .*/, 'panic("no order")'],
  thrownAt: 'order.go:4 failed-test',
  dodge: ['setup_test.go', /\{\}/, '{ t.SkipNow() }'],
};

const rust = (runner: string, tools: Record<string, string> = {}): Runner => ({
  async make(t) {
    const files = {
      'checkride.config.json': { checks: { test: runner } },
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2024"\n',
      'src/lib.rs': `pub fn town() -> &'static str {\n    "Paris"\n}\n#[derive(Debug, Default, PartialEq)]\npub struct Order { ${each((name) => `pub ${name}: u8, `)}pub town: &'static str }\n#[cfg(test)]\nmod tests;\n#[test]\nfn counts() { assert_eq!("a".len(), 1); }\n`,
      'src/tests.rs':
        'use super::*;\n#[test]\nfn ships() {\n    assert_eq!(Order { town: town(), ..Order::default() }, Order { town: "Paris", ..Order::default() });\n}\n',
    };
    const place = committed(files, (await miseTools(t, { rust: MISE_VERSIONS.rust, ...tools })).onPath);
    await mustRun(place, ['cargo', 'generate-lockfile', '--offline']);
    return place.commit();
  },
  source: 'src/lib.rs',
  tests: 'src/tests.rs',
  throws: [/"Paris"/, 'panic!("no order")'],
  thrownAt: 'src/lib.rs:2:5 failed-test',
  dodge: ['src/lib.rs', /#\[cfg\(test\)\]\nmod tests;/, ''],
});

const RUNNERS = {
  jest,
  pytest,
  go,
  cargo: rust('cargo-test'),
  nextest: rust('nextest', { 'cargo-nextest': '0.9.132' }),
};

test.for(Object.entries(RUNNERS))(
  '%s: a failed test can be acted on, and the gate judges by its results',
  async ([, runner], t) => {
    const repo = await runner.make(t);
    const config = repo.has('checkride.config.json') ? repo.json('checkride.config.json') : {};
    repo.write({ 'checkride.config.json': { ...config, gate: { only: ['test'] } } }).commit();
    const check = async (exitCode: number) => expectExit(await repo.cli(['--only', 'test']), exitCode);
    const nextTurn = async () => {
      repo.git('reset', '--hard');
      await check(0);
      await startTurn(repo);
    };

    replaceIn(repo, runner.source, ...runner.throws);
    expect(await check(1)).toContain(runner.thrownAt);

    await nextTurn();
    replaceIn(repo, runner.source, /Paris/, 'Lyon');
    const { reason } = await stop(repo);
    for (const town of ['Lyon', 'Paris']) expect(reason).toMatch(new RegExp(`^ {2}(?!\\d+ \\|).*town.*${town}`, 'm'));
    const rerun = await rerunFrom(reason, repo);
    expect(rerun).toContain('ships');
    expect(rerun).not.toMatch(/counts \.\.\.|PASS.*counts|Test_counts|[1-9] passed/);
    replaceIn(repo, runner.tests, /Paris/, 'Lyon');
    expect(await stop(repo)).toEqual({ systemMessage: expect.stringMatching(/only tests were edited:\n.*ships/) });

    await nextTurn();
    replaceIn(repo, ...runner.dodge);
    expect(await guardLines(repo)).toEqual([]);
    expect((await stop(repo)).reason).toMatch(
      new RegExp(`${runner.tests} \\[test\\] the test ".*ships" no longer runs`),
    );

    await stop(repo);
    await nextTurn();
    replaceIn(repo, runner.tests, /ships/, 'sends');
    expect((await stop(repo)).reason).toBeUndefined();
  },
);
