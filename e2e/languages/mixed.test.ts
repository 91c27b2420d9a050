import { expect, test } from 'vitest';

import { languageTools } from '../support/languages.ts';
import { mustRun, packedProduct } from '../support/provision.ts';
import { append, committed, expectGreen, expectRed } from './support.ts';

const PARTS = {
  '.gitignore': '.check\nnode_modules\ntarget\n',
  'package.json': { private: true, devDependencies: { typescript: '*' } },
  'web/tsconfig.json': { compilerOptions: { strict: true, noEmit: true, types: [] } },
  'web/main.ts': 'export const one: number = 1;\n',
  'services/api/go.mod': 'module example.com/api\n\ngo 1.23\n',
  'services/api/main.go': 'package main\n\nfunc main() {}\n',
  'engine/Cargo.toml': '[package]\nname = "engine"\nedition = "2021"\n',
  'engine/src/lib.rs': 'pub fn one() {}\n',
  'checkride.config.json': { packs: { rust: { checks: { lint: false } } } },
};

test('one command checks TypeScript, Go and Rust targets, and misses no source file', async (t) => {
  const place = committed(PARTS, (await languageTools(t, 'go', 'rust')).onPath).link(['typescript']);
  const product = await packedProduct();
  const checkride = (...args: string[]) => place.run([product.checkride, ...args]);
  expectGreen(await checkride('target', 'add', 'web', '--lang', 'ts', '--root', 'web'));
  expectGreen(await checkride('target', 'add', 'api', '--lang', 'go', '--root', 'services/api'));
  expectGreen(await checkride('target', 'add', 'engine', '--lang', 'rust', '--root', 'engine'));
  await mustRun(place, ['cargo', 'fetch'], { cwd: 'engine' });

  expectGreen(await checkride('--strict'));
  expect(place.json('.check/summary.json').targets.map(({ pack }: { pack: string }) => pack)).toEqual([
    'ts',
    'go',
    'rust',
  ]);
  expect(place.check('engine:types')).toMatchObject({ ok: true, cwd: 'engine', output_file: 'engine/types.jsonl' });
  expect(place.check('engine:lint').skipped).toBe(true);

  const faults = [
    `${append(place, 'web/main.ts', "export const two: number = '2';\n")()} TS2322`,
    `${append(place, 'services/api/main.go', 'var _ int = "text"\n')()} compile`,
    `${append(place, 'engine/src/lib.rs', 'const _: i32 = "text";\n')()} E0308`,
  ];
  place.write({ 'scripts/stray.go': 'package main\n' });
  expectRed(await checkride(), ...faults, 'scripts/stray.go unclaimed');
  expectRed(await checkride('--only', 'api:types'), faults[1]);
  expect(place.json('.check/summary.json').checks_run).toBe(1);
  expectGreen(await checkride('--skip', 'types,unclaimed,api'));
});
