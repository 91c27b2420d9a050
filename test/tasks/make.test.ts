import { execFileSync } from 'node:child_process';

import { describe, expect, test } from 'vitest';

import { multiplying, readTasks } from '../support/tasks.ts';

const read = (text: string) => readTasks('make', { Makefile: text });

const SAMPLE = String.raw`# A comment that goes \
on: here
include mk/*.mk
-include absent.mk
LATE = $(TOOL) run
EARLY := $(TOOL)
TOOL = lint-b
TOOL ?= never
FLAGS := -a # trailing
FLAGS += -b \
    -c
HASH = a\#b
define both
	@echo one $(1)
	echo two
endef
ifeq ($(TOOL),lint-a)
MODE = a
else ifneq "$(TOOL)" ""
  ifdef ABSENT
    MODE = absent
  else
	MODE = b
  endif
else
MODE = c
endif
.PHONY: one two inline
one two: first | second
	@$(LATE) $(EARLY) $(FLAGS) $@ $< $^ $(ARGS)

# between
	echo $$HOME $(HASH) $(MODE) # kept
ifndef TOOL
	echo never
endif
	for f in a b; do \
	  echo $$f; \
	done
inline: ; echo a=b # kept
called: EXTRA = -x
called:
	$(call both,arg)
	echo $(EXTRA) $(if $(ABSENT),yes,no)
twice::
	echo 1
twice::
	echo 2
test\:unit:
	echo unit
first second:
`;

describe('the make reader', () => {
  test.each(['one', 'two', 'inline', 'called', 'twice', 'included', 'test:unit'])(
    'gives the lines of `make -n %s`',
    (target) => {
      const { repo, texts } = readTasks('make', {
        Makefile: SAMPLE,
        'mk/a.mk': 'TOOL = lint-a\nincluded:\n\techo $(TOOL)\n',
      });
      const printed = execFileSync('make', ['-n', target], {
        cwd: repo.dir,
        env: { PATH: process.env.PATH },
        encoding: 'utf8',
      });
      expect(texts[target]).toEqual(
        printed
          .split(/(?<!\\)\n/)
          .map((line) => line.trim())
          .filter(Boolean),
      );
    },
  );

  test('describes each target, and leaves out patterns, dot-targets and files', () => {
    const text =
      '\uFEFFSTEPS = lint a.c\r\nexport MODE = ci\r\n.DEFAULT_GOAL := check\r\n%.o: %.c\r\n\tcc\r\nlint:\r\n\t+-a\r\n\t-a; b\r\ncheck: $(STEPS) | gen\r\ngen:';
    const { tasks, task } = readTasks('make', { 'api/Makefile': text });
    expect(tasks.map(({ name }) => name)).toEqual(['lint', 'check', 'gen']);
    expect(task('check')).toMatchObject({
      directory: 'api',
      prerequisites: ['lint', 'gen'],
      start: ['make', 'check'],
      isDefault: true,
    });
    expect(task('lint')?.lines).toEqual([
      { text: 'a || true', env: { MODE: 'ci' } },
      { text: '(a; b\n) || true', env: { MODE: 'ci' } },
    ]);
  });

  test('runs nothing, and leaves to the shell what it cannot know', () => {
    const { texts, repo } = read(
      'A := $(shell touch made)\nifeq ($(A),x)\nB = 1\nendif\nL = $(L)\nt:\n\t$(MAKE) $(A) $(B) $(L) $(CURDIR)/a $(sort b) $(GOBIN)/c\n',
    );
    expect(texts.t).toEqual(['make $(touch made) ${B} ${L} ./a ${make_sort} ${GOBIN}/c']);
    expect(repo.has('made')).toBe(false);
  });

  test('joins the lines under .ONESHELL', () => {
    expect(read('.ONESHELL:\nt:\n\t@cd a\n\tpytest\n').texts.t).toEqual(['cd a\npytest']);
  });

  test('names what only make can work out', () => {
    const { reasons } = read(
      'include Makefile ../up.mk\n$(eval $(call rule,a))\ncheck: lint-go\nall: $(addprefix t-,a)\nlint-%:\n\tlint $*\n',
    );
    expect(reasons.join('\n')).toMatch(/includes \.\.\/up\.mk.*\n.*eval.*\n.*of check, all$/);
  });

  test.each([
    ['a: \\\n b\n    pytest\n', 'Makefile:3: missing separator'],
    ['a:\n    $(PYTHON) -m pytest\n', 'Makefile:2: missing separator'],
    ['ifdef A\n', '`endif` is missing'],
    ['define A\n', '`endef` of A is missing'],
    [
      `A0 = x\n${multiplying((level, previous) => `A${level} = ${`$(A${previous})`.repeat(10)}`)}\nt:\n\t$(A9)\n`,
      'too much text',
    ],
  ])('refuses a broken file (%#)', (text, message) => {
    expect(() => read(text)).toThrow(message);
  });

  test('understands a call', () => {
    const { call, selected } = read('a:\nb:\n');
    expect(selected('make')).toEqual(['a']);
    expect(selected('make -j 4 -k b a')).toEqual(['b', 'a']);
    expect(selected('make -j b')).toEqual(['b']);
    expect(selected('make c')).toBeUndefined();
    expect(call('make -sC ../api -f ci.mk b RACE=1', 'web')).toMatchObject({ files: ['api/ci.mk'], args: ['RACE=1'] });
    for (const command of ['make -n a', 'make -C .. a', 'make -f sub/Makefile', 'cmake a'])
      expect(call(command)).toBeUndefined();
  });
});
