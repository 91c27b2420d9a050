import fs from 'node:fs';
import path from 'node:path';

import { globbySync } from 'globby';
import { expect, test } from 'vitest';

import { isSlot } from '../src/model/slots.ts';
import { TOOLS } from '../src/tools/registry.ts';
import { REPO_ROOT } from './support/project.ts';

const SOURCES = new Map(
  globbySync(['src/**/*.ts', 'generators/**/*.ts'], { cwd: REPO_ROOT }).map((file) => [
    file,
    fs.readFileSync(path.join(REPO_ROOT, file), 'utf8'),
  ]),
);

/** Type-only and dynamic imports count too. */
function importsOf(file: string, text: string) {
  const targets = [...text.matchAll(/(?:from |import\()'(\.[^']+\.ts)'/g)];
  return targets.map(([, target]) => path.posix.join(path.posix.dirname(file), target));
}

/** The files or folders, side by side in one folder, that an import leads from and to. */
function siblingsOf(from: string, to: string) {
  // `generators` is a layer like the folders of `src`.
  const [left, right] = [from, to].map((file) => file.replace(/^src\//, '').split('/'));
  const depth = left.findIndex((name, index) => name !== right[index]) + 1;
  return [left, right].map((names) => names.slice(0, depth).join('/'));
}

/** The shortest way from a node back to itself, if there is one. */
function cycleThrough(start: string, graph: Map<string, Set<string>>) {
  const routes = new Map([[start, [start]]]);
  for (const [node, route] of routes) {
    for (const next of graph.get(node) ?? []) {
      if (next === start) return [[...route, start].join(' → ')];
      if (!routes.has(next)) routes.set(next, [...route, next]);
    }
  }
  return [];
}

test('in every folder, the files and folders import each other without a cycle', () => {
  const graph = new Map<string, Set<string>>();
  for (const [file, text] of SOURCES) {
    for (const target of importsOf(file, text)) {
      const [from, to] = siblingsOf(file, target);
      graph.set(from, (graph.get(from) ?? new Set<string>()).add(to));
    }
  }
  expect(graph.get('run')).toContain('plan');
  expect([...graph.keys()].flatMap((node) => cycleThrough(node, graph))).toEqual([]);
});

test('no two types have one name', () => {
  const declared = [...SOURCES].flatMap(([file, text]) =>
    [...text.matchAll(/^(?:export )?(?:interface|type|class) (\w+)/gm)].map(([, name]) => ({ name, file })),
  );
  const shared = [...Map.groupBy(declared, ({ name }) => name)].filter(([, types]) => types.length > 1);
  expect(declared.length).toBeGreaterThan(100);
  expect(shared.map(([name, types]) => `${name}: ${types.map(({ file }) => file).join(', ')}`)).toEqual([]);
});

test("no code outside src/tools compares with a tool's name", () => {
  // A name that is also a slot's, such as `build`, may be compared as the slot.
  const names = TOOLS.map(({ name }) => name).filter((name) => !isSlot(name));
  const literal = `'(${names.join('|')})'`;
  const comparison = new RegExp(
    String.raw`(?:[=!]==|case|\.(?:includes|has|startsWith)\() ?${literal}|${literal} [=!]==`,
    'g',
  );
  expect("adapter.name === 'tsc'").toMatch(comparison);
  const found = [...SOURCES]
    .filter(([file]) => !file.startsWith('src/tools/'))
    .flatMap(([file, text]) => text.match(comparison)?.map((code) => `${file}: ${code}`) ?? []);
  expect(found).toEqual([]);
});
