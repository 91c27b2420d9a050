import fs from 'node:fs';
import path from 'node:path';

import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import type { ParseInput } from '../../src/tools/adapter.ts';
import { TOOLS } from '../../src/tools/registry.ts';
import { verdictOf } from '../../src/tools/verdict.ts';
import { IS_LONG_RUN } from '../support/long-run.ts';
import { REPO_ROOT } from '../support/project.ts';

const FIXTURES = path.join(REPO_ROOT, 'test/fixtures');
const RUNS = IS_LONG_RUN ? 5000 : 150;
const ROOT = '/project';

const adapters = TOOLS.flatMap((tool) => tool.adapters).filter((adapter) => adapter.parse !== undefined);

function fixturesOf({ name, slot }: { name: string; slot: string }) {
  const directory = path.join(FIXTURES, name.replaceAll(' ', '-'));
  const files = fs.existsSync(directory) ? fs.readdirSync(directory) : [];
  const read = (file: string) => (files.includes(file) ? fs.readFileSync(path.join(directory, file), 'utf8') : '');
  return files
    .filter((file) => file.startsWith(`${slot}.`) && !file.endsWith('.stderr'))
    .map((file) => {
      const input: ParseInput = {
        text: read(file),
        stderr: read(`${file}.stderr`),
        exitCode: Number(/\.exit(\d+)\./.exec(file)?.[1]),
        args: [],
        cwd: ROOT,
      };
      return { file, isClean: file.startsWith(`${slot}.clean`), input };
    });
}

const NOISE = fc.oneof(
  fc.string({ unit: 'binary', minLength: 1 }),
  fc.constantFrom('\n', '\0', '\uFFFD', '"', '{', ']', 'null', 'panic: oh no\n', '\u001B[31m'),
);

/** What a full disk, a kill or a second writer does to output. */
function mangled(text: string) {
  const offset = fc.nat(text.length);
  return fc.oneof(
    offset.map((end) => text.slice(0, end)),
    offset.map((start) => text.slice(start)),
    fc.tuple(offset, NOISE).map(([at, noise]) => text.slice(0, at) + noise + text.slice(at)),
    fc.tuple(offset, fc.nat(40)).map(([at, length]) => text.slice(0, at) + text.slice(at + length)),
    fc.constantFrom('', '{}', '[]', 'null', text + text),
  );
}

describe.each(adapters.map((adapter) => [adapter.name, adapter.slot, adapter] as const))(
  '%s in %s',
  (_name, _slot, adapter) => {
    const fixtures = fixturesOf(adapter);

    test('has real output to be tested on', () => {
      expect(fixtures.some(({ isClean }) => !isClean)).toBe(true);
    });

    test.each(fixtures)('$file gets its verdict', ({ isClean, input }) => {
      expect(verdictOf(adapter, input, ROOT).passed).toBe(isClean);
    });

    test.each(fixtures.filter(({ isClean }) => !isClean))(
      '$file never passes, however it is cut or mangled',
      async ({ input }) => {
        await fc.assert(
          fc.property(
            mangled(input.text),
            input.exitCode === 0 ? fc.constant(input.stderr) : mangled(input.stderr),
            (text, stderr) => {
              const { passed } = verdictOf(adapter, { ...input, text, stderr }, ROOT);
              // For a tool that exits 0 with findings, an empty report and a quiet stderr are how it says "clean".
              const isSilence =
                input.exitCode === 0 &&
                (['', '[]'].includes(text.trim()) ||
                  fixtures.some((other) => other.isClean && other.input.text.trim() === text.trim()));
              expect(passed && !isSilence).toBe(false);
            },
          ),
          { seed: 10, numRuns: RUNS },
        );
      },
    );
  },
);
