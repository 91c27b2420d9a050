import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';

import { expect, onTestFinished, test, type TestContext, vi } from 'vitest';

import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import type { Files, Project, Variables } from '../../test/support/project.ts';
import { languageTools } from '../support/languages.ts';
import { mustRun } from '../support/provision.ts';
import { committed, expectGreen, expectRed, findingsOf } from './support.ts';

const GO_MOD = 'module example.com/one\n\ngo 1.23\n';

async function goProject(t: TestContext, files: Files) {
  return committed({ 'go.mod': GO_MOD, ...files }, (await languageTools(t, 'go')).onPath);
}

function source(name: string, imports: string[], code: string) {
  const lines = imports.map((each) => `\t${each.includes('"') ? each : `"${each}"`}\n`);
  return `package ${name}\n\nimport (\n${lines.join('')})\n\n${code}\n`;
}

/** A package with one test, which fails unless `condition` holds. */
function tested(name: string, imports: string[], condition: string, declarations = '') {
  const code = `${declarations}\nfunc TestIt(t *testing.T) {\n\tif !(${condition}) {\n\t\tt.Fail()\n\t}\n}`;
  return { [`${name}/it_test.go`]: source(name, ['testing', ...imports], code) };
}

const PURE = tested('pure', ['strings'], 'strings.ToUpper("a") == "A"');
const IS_GOOD = 'func isGood(text []byte, _ error) bool { return string(text) == "good" }\n';

let serial = 0;

/** Runs the tests after an edit that no package reads, so that only Go's own cache can answer. */
async function runTests(place: Project, flags: string[] = [], env: Variables = {}) {
  const { exitCode } = await place
    .write({ 'notes.txt': `${(serial += 1)}` })
    .cli(['--only', 'test', ...flags], { env });
  const reused = [...place.read('.check/test.jsonl').matchAll(/one\/(\w+)\\t\(cached\)/g)].map(([, name]) => name);
  const failed = findingsOf(place, 'test').length;
  return { exitCode, failed, reused: reused.toSorted() };
}

test('a pure package is reused, and one whose child process breaks is red', async (t) => {
  const place = await goProject(t, {
    ...PURE,
    ...tested('child', [], 'true'),
    'child/it.sh': 'exit 0\n',
    'bare/bare.go': 'package bare\n',
  });
  expect(await runTests(place)).toEqual({ exitCode: 0, failed: 0, reused: [] });
  expect((await runTests(place)).reused).toEqual(['child', 'pure']);

  place.write(tested('child', ['os/exec'], 'exec.Command("sh", "it.sh").Run() == nil'));
  expect(await runTests(place)).toEqual({ exitCode: 0, failed: 0, reused: ['pure'] });
  place.write({ 'child/it.sh': 'exit 1\n' });
  expect(await runTests(place)).toEqual({ exitCode: 1, failed: 1, reused: ['pure'] });
});

test.runIf(IS_LONG_RUN)('a test that skipped while its service was down runs once it is up', async (t) => {
  const server = net.createServer((socket) => socket.destroy());
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  const port = typeof address === 'object' ? address?.port : undefined;
  await once(server.close(), 'close');
  const code = `func TestIt(t *testing.T) {\n\tif _, err := net.Dial("tcp", "127.0.0.1:${port}"); err != nil {\n\t\tt.Skip()\n\t}\n\tt.Fail()\n}`;
  const place = await goProject(t, { ...PURE, 'client/it_test.go': source('client', ['net', 'testing'], code) });
  expect((await runTests(place)).exitCode).toBe(0);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  expect(await runTests(place)).toEqual({ exitCode: 1, failed: 1, reused: ['pure'] });
});

test.runIf(IS_LONG_RUN)('no pass is reused after a change that Go does not see', async (t) => {
  const outside = '("../../outside.txt")';
  const starts = `func starts() bool {\n\tchild, _ := os.StartProcess("/bin/sh", []string{"sh", "../../outside.sh"}, &os.ProcAttr{})\n\tstate, _ := child.Wait()\n\treturn state.Success()\n}\n`;
  const library = source('library', ['os'], `${IS_GOOD}func Good() bool { return isGood(os.ReadFile${outside}) }`);
  const open = {
    ...tested('outside', ['os'], `isGood(os.ReadFile${outside})`, IS_GOOD),
    ...tested('renamed', ['system "os"'], `isGood(system.ReadFile${outside})`, IS_GOOD),
    ...tested('starts', ['os'], 'starts()', starts),
    ...tested('direct', ['syscall'], 'syscall.Access("../../gone.txt", 0) == nil'),
    ...tested('indirect', ['example.com/one/library'], 'library.Good()'),
    'external/it_test.go': Object.values(tested('external_test', ['example.com/one/library'], 'library.Good()'))[0],
  };
  const place = await goProject(t, {
    ...open,
    ...tested('early', ['os'], 'good', `${IS_GOOD}var good = isGood(os.ReadFile("testdata/it.txt"))\n`),
    ...tested('variable', ['os'], 'good', 'var good = os.Getenv("BROKEN") == ""\n'),
    'library/library.go': library,
    'early/testdata/it.txt': 'good',
    '../outside.txt': 'good',
    '../outside.sh': 'exit 0',
    '../gone.txt': '',
  });
  const backdate = (file: string) => fs.utimesSync(place.path(file), 1e9, 1e9);
  backdate('early/testdata/it.txt');
  expect((await runTests(place)).exitCode).toBe(0);

  place.write({ '../outside.txt': 'evil', '../outside.sh': 'exit 1' }).remove('../gone.txt');
  expect(await runTests(place)).toEqual({ exitCode: 1, failed: 6, reused: ['early', 'variable'] });
  expect((await runTests(place, [], { BROKEN: 'on' })).failed).toBe(7);
  place.write({ 'early/testdata/it.txt': 'evil' });
  backdate('early/testdata/it.txt');
  expect((await runTests(place)).failed).toBe(7);
});

test.runIf(IS_LONG_RUN)('a new package is judged and run, though git ignores it', async (t) => {
  const exits = (name: string) => tested(name, ['os/exec'], 'exec.Command("sh", "../it.sh").Run() == nil');
  const place = await goProject(t, { ...PURE, ...exits('old'), '.gitignore': '.check\nfresh\n', 'it.sh': 'exit 0' });
  expect((await runTests(place)).exitCode).toBe(0);
  expect((await runTests(place.write(exits('fresh')))).exitCode).toBe(0);
  expect(await runTests(place.write({ 'it.sh': 'exit 1' }))).toEqual({ exitCode: 1, failed: 2, reused: ['pure'] });
});

test.runIf(IS_LONG_RUN)(
  'Go reuses nothing under --no-cache, with a flag that we do not know, or after an hour',
  async (t) => {
    const place = await goProject(t, PURE);
    const reused = async (flags?: string[], env?: Variables) => (await runTests(place, flags, env)).reused;
    expect([await reused(), await reused(), await reused(['--no-cache'])]).toEqual([[], ['pure'], []]);
    const env = { GOFLAGS: '-ldflags=-s' };
    expect([await reused([], env), await reused([], env), await reused()]).toEqual([[], [], ['pure']]);

    onTestFinished(() => void vi.useRealTimers());
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 61 * 60 * 1000, shouldAdvanceTime: true });
    expect([await reused(), await reused()]).toEqual([[], ['pure']]);
  },
);

const CGO_CASES = [
  ['types', 'go-build', 'build'],
  ['lint', 'go-vet', 'vet'],
];

test.for(CGO_CASES.slice(0, IS_LONG_RUN ? 2 : 1))(
  '%s agrees with go about a header that cgo finds through CPATH',
  async ([slot, tool, command], t) => {
    const calling = (value: number) =>
      `package one\n\n// #include <far.h>\nimport "C"\n\nfunc Far() int { return int(C.far()) + ${value} }\n`;
    const header = { '../include/far.h': 'static int far(void) { return 1; }\n' };
    const broken = { '../include/far.h': '#error broken\n' };
    const place = await goProject(t, { 'one.go': calling(0), 'checkride.config.json': { checks: { [slot]: tool } } });
    place.env = { ...place.env, CPATH: place.path('../include'), CC: 'gcc', CGO_ENABLED: '1' };
    const verdictsAfter = async (files: Files) => [
      (await place.write(files).cli(['--only', slot])).exitCode,
      (await place.run(['go', command, './...'])).exitCode,
    ];
    expect(await verdictsAfter(broken)).toEqual([1, 1]);
    expect(await verdictsAfter(header)).toEqual([0, 0]);
    // Go does not look at the header again until it compiles the package.
    expect(await verdictsAfter(broken)).toEqual([0, 0]);
    expect(await verdictsAfter({ 'one.go': calling(1) })).toEqual([1, 1]);

    expectGreen(await place.write(header).cli(['--only', slot]));
    expect(await verdictsAfter(broken)).toEqual([0, 0]);
  },
);

test.runIf(IS_LONG_RUN)('an analyser sees a source behind a link, and a downloaded module that is gone', async (t) => {
  const version = '../proxy/example.com/base/@v/v1.0.0';
  const base = { 'go.mod': 'module example.com/base\n', 'base.go': 'package base\n\nconst One = 1\n' };
  const place = await goProject(t, {
    'go.mod': `${GO_MOD}\nrequire example.com/base v1.0.0\n`,
    'one.go': source('one', ['example.com/base'], 'const Two = base.One + linked'),
    '../linked.go': 'package one\n\nconst linked = 1\n',
    [`${version}.mod`]: base['go.mod'],
  });
  const module = committed(base, {});
  module.git('archive', '--prefix=example.com/base@v1.0.0/', '-o', place.path(`${version}.zip`), 'HEAD');
  fs.symlinkSync('../linked.go', place.path('linked.go'));
  place.env = { ...place.env, GOMODCACHE: place.path('../modules'), GOFLAGS: '-modcacherw' };
  await mustRun(place, ['go', 'mod', 'tidy'], { env: { GOPROXY: `file://${place.path('../proxy')}`, GOSUMDB: 'off' } });
  const types = () => place.cli(['--only', 'types']);
  const expectReplayed = async () => {
    expectGreen(await types());
    expectGreen(await types());
    expect(place.check('types').cached).toBe(true);
  };

  await expectReplayed();
  place.write({ '../linked.go': 'package one\n' });
  expectRed(await types());
  place.write({ '../linked.go': 'package one\n\nconst linked = 2\n' });
  await expectReplayed();
  fs.rmSync(place.path('../modules'), { recursive: true });
  expect((await types()).stderr).toContain('go mod download');
});
