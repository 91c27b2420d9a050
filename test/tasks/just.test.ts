import { describe, expect, test } from 'vitest';

import { JUSTFILE, MORE_JUST } from '../support/task-samples.ts';
import { multiplying, readTasks } from '../support/tasks.ts';

const read = (text: string) => readTasks('just', { justfile: text });
const sample = () => readTasks('just', { justfile: JUSTFILE, 'more.just': MORE_JUST });

describe('the just reader', () => {
  test('reads recipes with their variables, parameters and imports', () => {
    const { texts, task, reasons } = sample();
    expect(texts).toEqual({
      check: ['just test -x', 'just report'],
      test: ['pytest -q src/a', "echo '{{kept}}'"],
      report: ['coverage report || true'],
      lint: ['ruff check .'],
    });
    expect(task('check')).toMatchObject({ prerequisites: ['lint'], isDefault: true, start: ['just', 'check'] });
    expect(task('test')?.lines[0]?.env).toEqual({ MODE: 'ci' });
    expect(reasons).toEqual([]);
  });

  test('marks what cannot run by itself', () => {
    const { texts, task, reasons } = read(
      "mod api\nimport 'justfile'\nv := `date`\none name:\n  a {{name}} {{v}}\n[confirm('Sure?')]\nwipe:\n  b\nsh:\n  #!/usr/bin/env bash\n  cd a\n  b\npy:\n  #!/usr/bin/env python3\n  print()\n[working-directory: 'web']\nweb:\n  c {{justfile_directory()}}",
    );
    expect(texts).toEqual({
      one: ['a ${name} $(date)'],
      wipe: ['b (it asks before it runs)'],
      sh: ['cd a\nb'],
      py: ['print() (it is run by /usr/bin/env python3)'],
      web: ['c ..'],
    });
    expect([task('one')?.start, task('wipe')?.start, task('web')?.lines[0]?.directory]).toEqual([
      undefined,
      undefined,
      'web',
    ]);
    expect(reasons).toEqual(['its module `api` is not read']);
  });

  test.each([
    ['a:\n  b\nnonsense here\n', 'justfile:3: expected a recipe'],
    ['a := (\nb:\n  c\n', 'justfile:1: expected a recipe'],
    [
      `a0 := 'x'\n${multiplying((level, previous) => `a${level} := ${`a${previous} + `.repeat(10)}''`)}\nt:\n  {{a9}}\n`,
      'too much text',
    ],
  ])('refuses a broken file (%#)', (text, message) => {
    expect(() => read(text)).toThrow(message);
  });

  test('understands a call', () => {
    const { call, selected } = sample();
    expect([selected('just'), selected('just lint t'), selected('just other')]).toEqual([
      ['check'],
      ['lint', 'test'],
      undefined,
    ]);
    expect(call('just -f ci.just a=1 test -x', 'web')).toMatchObject({ files: ['web/ci.just'], args: ['a=1', '-x'] });
    expect(call('just test', 'web')?.files).toEqual(expect.arrayContaining(['web/justfile', 'justfile']));
    expect(call('just --list')).toBeUndefined();
  });
});
