import * as fc from 'fast-check';
import { format } from 'prettier';
import { expect, it } from 'vitest';

import { adopt, linted } from '../support/legacy-repo.ts';
import { IS_LONG_RUN } from '../support/long-run.ts';
import type { Project } from '../support/project.ts';

const RUNS = IS_LONG_RUN ? 200 : 8;

/** Statements that hold one finding, or none. Those of one kind differ only in their names. */
const KINDS = [
  (n: string, isFixed: boolean) =>
    `on('${n}', (${n}Value) => {\n  if (${n}Value ${isFixed ? '===' : '=='} limits.${n}) report('${n} reached', ${n}Value);\n});\n`,
  (n: string, isFixed: boolean) =>
    `on('${n}', () => {\n  prepare(${n}Input);\n${isFixed ? '' : '  debugger;\n'}  finish(${n}Output);\n});\n`,
  (n: string, isFixed: boolean) => `flags.${n} = ${n}Count ${isFixed ? '!==' : '!='} ${n}Total;\n`,
];

interface Statement {
  name: string;
  kind: number;
  isFixed: boolean;
}

interface File {
  path: string;
  statements: Statement[];
  /** The names of the findings that the baseline should hold. */
  allowed: string[];
  printWidth?: number;
  endOfLine: string;
}

const EDITS = ['move', 'reformat', 'line ends', 'rename', 'fix', 'copy', 'add', 'undo'] as const;
const edit = fc.record({ type: fc.constantFrom(...EDITS), file: fc.nat(2), from: fc.nat(99), to: fc.nat(99) });
type Edit = { type: (typeof EDITS)[number]; file: number; from: number; to: number };

class Model {
  readonly files: File[];
  #names = 0;

  constructor(kinds: number[][]) {
    this.files = kinds.map((list) => {
      const statements = list.map((kind) => ({ name: this.#name(), kind, isFixed: false }));
      return {
        path: `src/${this.#name()}.js`,
        statements,
        allowed: statements.map(({ name }) => name),
        endOfLine: '\n',
      };
    });
  }

  #name() {
    return `item${this.#names++}`;
  }

  apply({ type, file: index, from, to }: Edit) {
    const file = this.files[index];
    const { statements } = file;
    const [at, target] = [from % statements.length, to % (statements.length + 1)];
    if (type === 'move') statements.splice(target, 0, ...statements.splice(at, 1));
    if (type === 'reformat') file.printWidth = 20 + to;
    if (type === 'line ends') file.endOfLine = file.endOfLine === '\n' ? '\r\n' : '\n';
    if (type === 'rename') file.path = `src/moved/${this.#name()}.js`;
    if (type === 'fix') this.#fix(statements[at].name);
    if (type === 'copy') this.files[to % 3].statements.splice(target, 0, { ...statements[at] });
    if (type === 'add') statements.splice(target, 0, { name: this.#name(), kind: from % KINDS.length, isFixed: false });
    if (type === 'undo')
      for (const one of this.files)
        one.statements = one.statements.filter((statement) => !this.#added(one).includes(statement));
  }

  /** Copies are fixed with their original: nothing could tell a copy that outlives it from a move. */
  #fix(name: string) {
    for (const one of this.files.flatMap(({ statements }) => statements)) one.isFixed ||= one.name === name;
  }

  #added({ statements, allowed }: File) {
    const left = new Set(allowed);
    return statements.filter(({ name, isFixed }) => !isFixed && !left.delete(name));
  }

  get addedCount() {
    return this.files.flatMap((file) => this.#added(file)).length;
  }

  /** A file with nothing new loses the entries of what was fixed in it. */
  ratchet() {
    for (const file of this.files.filter((one) => this.#added(one).length === 0)) {
      file.allowed = file.statements.filter(({ isFixed }) => !isFixed).map(({ name }) => name);
    }
  }

  async writeTo(repo: Project) {
    repo.remove('src');
    for (const { path, statements, printWidth, endOfLine } of this.files) {
      const text = statements.map(({ name, kind, isFixed }) => KINDS[kind](name, isFixed)).join('');
      const formatted = printWidth
        ? await format(text, { parser: 'babel', printWidth, semi: printWidth % 2 === 0 })
        : text;
      repo.write({ [path]: formatted.replaceAll('\n', endOfLine) });
    }
    return repo;
  }
}

it('is red exactly when random edits added a finding', async () => {
  const kinds = fc.array(fc.array(fc.nat(KINDS.length - 1), { minLength: 4, maxLength: 8 }), {
    minLength: 3,
    maxLength: 3,
  });
  const turns = fc.array(fc.array(edit, { minLength: 1, maxLength: 3 }), { minLength: 8, maxLength: 8 });
  const verdicts = new Set<number>();
  const property = fc.asyncProperty(kinds, turns, async (start, allTurns) => {
    const model = new Model(start);
    const repo = await adopt(await model.writeTo(linted({})));
    for (const edits of allTurns) {
      for (const one of edits) model.apply(one);
      const { exitCode, stderr } = await (await model.writeTo(repo)).cli();
      const named = Number(/(\d+) (new )?findings?,? .*\[config\]/.exec(stderr)?.[1] ?? 0);
      expect([exitCode, named], `${stderr}\n${repo.git('diff')}`).toEqual([
        Math.sign(model.addedCount),
        model.addedCount,
      ]);
      verdicts.add(exitCode);
      model.ratchet();
      repo.commit();
    }
  });
  await fc.assert(property, { seed: 20_270_102, numRuns: RUNS, endOnFailure: true });
  expect(verdicts.size).toBe(2);
});
