import fs from 'node:fs';

import * as fc from 'fast-check';
import { expect, test } from 'vitest';

import { toolProject } from '../support/checks.ts';
import { IS_LONG_RUN } from '../support/long-run.ts';
import { type Project, tempDir } from '../support/project.ts';

const SEEDS = IS_LONG_RUN ? [5, 6, 7] : [5, 6];
const STEPS = IS_LONG_RUN ? 100 : 12;
/** The long run also takes in the slower tools. */
const SELECTION = IS_LONG_RUN ? [] : ['--only', 'types,lint,struct,dead,links,gauge,script'];

const FILES = [
  'src/a.ts',
  'src/b.ts',
  'src/deep/c.ts',
  'src/.hidden/d.ts',
  'docs/a.md',
  'docs/b.md',
  'vendor/a.md',
  'generated/value.ts',
  'generated/page.md',
];

/** All of one length for each kind of file, so that any edit can keep the size. */
const CODE = [
  'export const a = 1;',
  'export const a: 2 = 1;',
  'debugger; alert(1);',
  '// wrold',
  "export * from './b.ts';",
  "export * from '../generated/value.ts';",
].map((text) => `${text.padEnd(40)}\n`);
const PROSE = [
  '# Title',
  '#wrold',
  '# A\n\n[a](b.md#title)',
  '# A\n\n[a](../src/a.ts)',
  '# A\n\n[a](../generated/page.md#title)',
].map((text) => `${text}\n\n${'x'.repeat(50 - text.length)}\n`);

const textFor = (file: string, pick: number) =>
  file.endsWith('.md') ? PROSE[pick % PROSE.length] : CODE[pick % CODE.length];
const isRegular = (repo: Project, file: string) => fs.lstatSync(repo.path(file), { throwIfNoEntry: false })?.isFile();

const CHANGES: Record<string, (repo: Project, file: string, other: string, pick: number) => unknown> = {
  edit: (repo, file, _, pick) =>
    (isRegular(repo, file) ? repo : repo.remove(file)).write({ [file]: textFor(file, pick) }),
  stealthyEdit(repo, file, _, pick) {
    if (!isRegular(repo, file)) return;
    const { atime, mtime } = fs.statSync(repo.path(file));
    fs.utimesSync(repo.write({ [file]: textFor(file, pick) }).path(file), atime, mtime);
  },
  delete: (repo, file) => repo.remove(file),
  rename: (repo, file, other) => isRegular(repo, file) && fs.renameSync(repo.path(file), repo.path(other)),
  chmod: (repo, file, _, pick) => isRegular(repo, file) && fs.chmodSync(repo.path(file), pick % 2 ? 0o755 : 0o644),
  symlink: (repo, file, other) =>
    file !== other && isRegular(repo, other) && fs.symlinkSync(repo.path(other), repo.remove(file).path(file)),
  ignore: (repo, file, _, pick) => repo.write({ '.gitignore': `node_modules\ngenerated\n${pick % 2 ? file : ''}\n` }),
  config: (repo, _, __, pick) =>
    repo.write({ '.oxlintrc.json': { categories: { correctness: pick % 2 ? 'error' : 'warn' } } }),
  dependency: (repo, _, __, pick) =>
    pick % 2 ? repo.remove('node_modules/dep') : repo.write({ 'node_modules/dep/index.d.ts': 'export {};\n' }),
  patch: (repo, _, __, pick) =>
    repo.write({ 'node_modules/typed/index.d.ts': `export const a: ${pick % 2 ? 'string' : 'number'};\n` }),
  environment: (repo, _, __, pick) => (repo.env.GAUGE = String(pick % 2)),
  branch(repo, _, __, pick) {
    repo.commit().git('switch', '--quiet', '--force', `branch-${pick % 2}`);
  },
  nothing: () => {},
};

/** The verdict and the findings, as a person reads them. */
function reportOf(stderr: string) {
  return stderr
    .split('\n')
    .filter((line) => /^( {2}\S+(:\d+)? \S|\w+$)/.test(line) && !/^ {2}(full output|and \d+ more)/.test(line));
}

test.for(SEEDS)(
  'after any changes, a cached run equals a fresh one in verdict and findings (seed %i)',
  { timeout: 7_200_000 },
  async (seed) => {
    const repo = toolProject({
      ...Object.fromEntries(FILES.map((file) => [file, textFor(file, 0)])),
      ...Object.fromEntries(
        ['docs', 'vendor', 'src/deep', 'src/.hidden'].map((directory) => [`${directory}/keep`, '']),
      ),
      'src/uses.ts': "export * from 'dep';\n",
      'src/typed.ts': "import { a } from 'typed';\nexport const b: number = a;\n",
      'node_modules/typed/index.d.ts': 'export const a: number;\n',
      'script.cjs':
        "const fs = require('node:fs');\nfor (const name of fs.readdirSync('docs')) if (fs.readFileSync(`docs/${name}`, 'utf8').startsWith('#w')) process.exit(1);\n",
      'checkride.config.json': {
        checks: {
          script: { command: 'node', args: ['script.cjs'] },
          gauge: { command: 'sh', args: ['-c', '[ "$GAUGE" != 1 ] && [ ! -x src/a.ts ]'], inputs: ['src'] },
        },
      },
    });
    for (const name of ['branch-0', 'branch-1']) repo.git('branch', name);
    // The fresh runs go elsewhere, so that they cannot mend the cache.
    const out = tempDir();
    const step = fc.tuple(
      fc.constantFrom(...Object.keys(CHANGES)),
      fc.constantFrom(...FILES),
      fc.constantFrom(...FILES),
      fc.nat(60),
    );
    const verdicts = (stdout: string) =>
      JSON.parse(stdout).checks.map(({ name, ok }: Record<string, unknown>) => [name, ok]);
    let hits = 0;
    for (const [index, [change, file, other, pick]] of (await fc.sample(step, { seed, numRuns: STEPS })).entries()) {
      CHANGES[change](repo, file, other, pick);
      const cached = await repo.cli([...SELECTION, '--json']);
      const fresh = await repo.cli([...SELECTION, '--json', '--no-cache', '--out', out]);
      const label = `step ${index}: ${change} ${file} ${other} ${pick}`;
      expect([cached.exitCode, verdicts(cached.stdout), reportOf(cached.stderr)], label).toEqual([
        fresh.exitCode,
        verdicts(fresh.stdout),
        reportOf(fresh.stderr),
      ]);
      hits += cached.stdout.split('"cached"').length - 1;
    }
    expect(hits).toBeGreaterThan(STEPS);
  },
);
