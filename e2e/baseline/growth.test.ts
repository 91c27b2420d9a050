import { expect, test, type TestContext } from 'vitest';

import { MISE_VERSIONS } from '../../generators/blocks/mise/versions.ts';
import { blockIn } from '../../test/support/docs.ts';
import { expectExit } from '../../test/support/exit.ts';
import { guardLines } from '../../test/support/guard.ts';
import { adopt, BASELINE, keysIn } from '../../test/support/legacy-repo.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { type Files, type Project, project } from '../../test/support/project.ts';
import { alternates } from '../adopt/tools.ts';
import { miseTools } from '../support/mise.ts';
import { npmTools } from '../support/provision.ts';

const OFF = { types: false, format: false, lint: false, test: false, links: false, dead: false };
const repeat = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('');

const sentence = (size: number) => `${repeat(size, (n) => `word${n} and `)}then six more words to end it`;

function repoFor(checks: object, files: Files) {
  const config = { checks: { ...OFF, ...checks } };
  return project({ '.gitignore': 'node_modules\n.check\ntarget\n', 'checkride.config.json': config, ...files });
}

const nodeRepo = (checks: object, files: Files = {}) =>
  repoFor(checks, { 'package.json': { name: 'legacy', type: 'module' }, ...files });

async function onPath(t: TestContext, versions: Record<string, string>, repo: Project) {
  repo.env = (await miseTools(t, versions)).onPath;
  return repo;
}

/** Records `sized(12)`. A size of 13 must be red for each of `rules`, and so must 12 after a fall to 11. */
async function expectSizesAreHeld(repo: Project, sized: (size: number) => Files, ...rules: string[]) {
  const baseline = (await adopt(repo.write(sized(12)))).read(BASELINE);
  const expectGrown = async (size: number) => {
    const printed = expectExit(await repo.write(sized(size)).cli(), 1);
    for (const rule of rules) expect(printed).toMatch(new RegExp(` ${rule}.*\\(up from [\\d., ]+ in the baseline\\)`));
  };
  await expectGrown(13);
  expect(repo.read(BASELINE)).toBe(baseline);
  expectExit(await repo.write(sized(11)).cli(), 0);
  await expectGrown(12);
}

test("ruff's C901 is red when a function grows from 12 to 61, and so is a raised entry", async (t) => {
  const branchy = (size: number) => ({
    'a.py': `def route(a):\n${repeat(size - 1, (n) => `    if a == ${n}:\n        print(${n})\n`)}`,
  });
  const files = { 'pyproject.toml': '[tool.ruff.lint]\nselect = ["C901"]\n', ...branchy(12) };
  const repo = await adopt(await onPath(t, { ruff: '0.16.9' }, repoFor({ lint: 'ruff' }, files)));
  const grown = blockIn('docs/baseline.md', '(up from 12 in the baseline)');
  expect(expectExit(await repo.write(branchy(61)).cli(), 1)).toContain(grown);

  repo.write({ [BASELINE]: repo.read(BASELINE).replace('size=12', 'size=61') });
  expectExit(await repo.cli(), 0);
  const entry = 'a.py:C901:`route` is too complex (N > N) (up from 12 in the baseline)';
  expect(expectExit(await repo.cli(['baseline', 'diff', '--fail-on-added']), 1)).toContain(`+ lint ${entry}`);
  expect(await guardLines(repo)).toEqual([`baseline ${BASELINE} grown entry for lint: ${entry}`]);
});

const typed = (raw: string, name: string, fields: string) => ({
  'a.ts': `export function read(raw: ${raw}) {\n  const n: number = raw;\n  return n;\n}\n`,
  'b.ts': `import type { ${name} as Sale } from './c.ts';\ndeclare const sale: Sale;\nexport const n: number = sale;\n`,
  'c.ts': `export interface ${name} { ${fields} }\n`,
});

test('tsc is red on another primitive type, and green on a renamed and extended type', async () => {
  const tsconfig = { compilerOptions: { strict: true, types: [], noEmit: true, allowImportingTsExtensions: true } };
  const files = { 'tsconfig.json': tsconfig, ...typed('string', 'Order', 'id: string') };
  const repo = await adopt(nodeRepo({ types: 'tsc' }, files).link(['typescript']));
  expectExit(await repo.write(typed('string', 'Purchase', 'id: string; paid: boolean')).cli(), 0);
  repo.write(typed('undefined', 'Order', 'id: string'));
  // The second run takes its findings from the cache.
  for (const _ of [1, 2]) {
    const said = expectExit(await repo.cli(), 1);
    expect(said).toMatch(/a\.ts:2:9 TS2322 Type 'undefined' .*\(the baseline had "string, number"\)/);
    expect(repo.check('types').baselined).toBe(1);
  }
  expect(repo.check('types').cached).toBe(true);
});

const page = (size: number, anchor = 'step-1', words = 'this') => ({
  'a.md': `# Title\n\n${sentence(size)}\n\nFirst of all, go and read [${words}](#${anchor}) with great care.\n`,
});

test.for([
  { tool: 'markdownlint-cli2', isLong: false },
  { tool: 'rumdl', isLong: true },
])('$tool holds the length of a line, and the anchor that is missing', async ({ tool, isLong }, t) => {
  t.skip(isLong && !IS_LONG_RUN);
  const repo = nodeRepo({ docs: tool }).link(
    [tool],
    isLong ? await npmTools({ rumdl: MISE_VERSIONS.rumdl }) : undefined,
  );
  await expectSizesAreHeld(repo, page, 'MD013');
  expectExit(await repo.write(page(11, 'step-1', 'that')).cli(), 0);
  expect(expectExit(await repo.write(page(11, 'step-2')).cli(), 1)).toMatch(/MD051.*the baseline had .*#step-1/);
});

const branches = (size: number) =>
  `export function route(a) {\n${repeat(size, (n) => `  if (a === ${n}) {\n    if (a > ${n}) console.log(a, ${n});\n  }\n`)}}\n`;

test('fallow holds complexity and the size of a copy', async () => {
  const files = { 'package.json': { name: 'legacy', type: 'module', main: 'a.js' } };
  const repo = nodeRepo({ health: 'fallow', dupes: 'fallow' }, files).link(['fallow']);
  const copies = (size: number) => ({ 'a.js': branches(size), 'b.js': branches(size) });
  await expectSizesAreHeld(repo, copies, 'complexity', 'duplicate-code');
});

test.runIf(IS_LONG_RUN)('biome holds complexity and length', async () => {
  const complexity = {
    noExcessiveCognitiveComplexity: 'error',
    noExcessiveLinesPerFunction: { level: 'error', options: { maxLines: 5 } },
  };
  const repo = nodeRepo({ lint: 'biome' }, { 'biome.json': { linter: { rules: { recommended: false, complexity } } } });
  repo.link(['@biomejs/biome'], await alternates('current'));
  const rules = Object.keys(complexity).map((rule) => `lint/complexity/${rule}`);
  await expectSizesAreHeld(repo, (size) => ({ 'a.js': branches(size) }), ...rules);
});

const GO_LINTERS = {
  cyclop: {},
  dupl: { threshold: 100 },
  funlen: { statements: 5 },
  gocognit: { 'min-complexity': 5 },
  goconst: {},
  gocyclo: { 'min-complexity': 5 },
  lll: { 'line-length': 60 },
  maintidx: { under: 100 },
  nestif: {},
  revive: { rules: [{ name: 'cyclomatic', arguments: [5] }] },
};

test.runIf(IS_LONG_RUN).for(Object.entries(GO_LINTERS))(
  "golangci-lint holds %s's sizes",
  async ([linter, settings], t) => {
    const config = { version: '2', linters: { default: 'none', enable: [linter], settings: { [linter]: settings } } };
    const files = { 'go.mod': 'module example.com/one\n\ngo 1.23\n', '.golangci.yml': JSON.stringify(config) };
    const versions = { go: MISE_VERSIONS.go, 'golangci-lint': MISE_VERSIONS['golangci-lint'] };
    const source = (name: string, size: number) =>
      `package one\n\n// ${sentence(size)}\n\nfunc ${name}(a int) (s string) {\n\tif a > 0 {\n${repeat(size, (n) => `\t\tif a == ${n} {\n\t\t\ts = "hello"\n\t\t}\n`)}\t}\n\treturn s\n}\n`;
    const sources = (size: number) => ({ 'a.go': source('One', size), 'b.go': source('Two', size) });
    await expectSizesAreHeld(await onPath(t, versions, repoFor({ lint: 'golangci-lint' }, files)), sources, linter);
  },
);

const manifest = (name: string, more: string) =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${more}`;

test.runIf(IS_LONG_RUN)('clippy holds a count, and the size of a type', async (t) => {
  const lock = 'version = 4\n\n[[package]]\nname = "one"\nversion = "0.1.0"\n';
  const files = { 'Cargo.toml': manifest('one', '[lints.clippy]\nall = "deny"\n'), 'Cargo.lock': lock };
  const repo = await onPath(t, { rust: MISE_VERSIONS.rust }, repoFor({ lint: 'clippy' }, files));
  const source = (size: number) => ({
    'src/lib.rs': `pub enum Packet {\n    Empty(u8),\n    Full([u8; ${size}00]),\n}\npub fn many(\n${repeat(size, (n) => `    _a${n}: u8,\n`)}) {\n}\n`,
  });
  await expectSizesAreHeld(repo, source, 'clippy::too_many_arguments', 'clippy::large_enum_variant');
});

test.runIf(IS_LONG_RUN)('cargo-deny is red when a crate has another rejected license', async (t) => {
  const licensed = (license: string) => ({ 'Cargo.toml': manifest('one', `license = "${license}"\n`) });
  const files = { ...licensed('MPL-2.0'), 'src/lib.rs': '', 'deny.toml': '[licenses]\nallow = ["MIT"]\n' };
  const versions = { rust: MISE_VERSIONS.rust, 'cargo-deny': MISE_VERSIONS['cargo-deny'] };
  const repo = await adopt(await onPath(t, versions, repoFor({ security: { args: ['licenses'] } }, files)));
  expectExit(await repo.cli(), 0);
  expect(expectExit(await repo.write(licensed('GPL-3.0-only')).cli(), 1)).toContain('(the baseline had "MPL-2.0")');
});

test.runIf(IS_LONG_RUN)('a secret that trivy quotes stays out of the baseline', async (t) => {
  const configMap =
    'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  env: "login --pass hunter2 --token=abc"\n';
  const files = { 'main.tf': 'locals {}\n', 'map.yaml': configMap };
  const repo = await onPath(t, { trivy: MISE_VERSIONS.trivy }, repoFor({ security: 'trivy' }, files));
  repo.env.TRIVY_CACHE_DIR = project().dir;
  expect(expectExit(await repo.commit().cli(), 1)).toContain('hunter2');
  expectExit(await (await adopt(repo)).cli(), 0);
  expect(keysIn(repo, 'security').join()).toContain('<hidden');
  expect(repo.read(BASELINE)).not.toContain('hunter2');
});
