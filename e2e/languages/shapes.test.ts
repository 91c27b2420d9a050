import { expect, test } from 'vitest';

import { expectExit } from '../../test/support/exit.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { Project, tempDir } from '../../test/support/project.ts';
import { languageTools, MISE_CHECK, type MiseLanguage } from '../support/languages.ts';
import { mustRun, packedProduct } from '../support/provision.ts';
import { append, expectGreen, expectRed } from './support.ts';

const TARGET_SLOTS = ['types', 'format', 'lint', 'struct', 'dead', 'test'].map((slot) => `app:${slot}`);
const EVERY_CHECK = [...TARGET_SLOTS, 'docs', 'links', 'spell', 'unclaimed'];
const MISSPELLED = ['rec', 'ieve'].join('');

interface Faults {
  /** Plants one fault for each of the language's slots but `types`, and gives what must be reported. */
  plant(place: Project): string[];
  breakTypes(place: Project): string;
}

function goFaults(library: string, binary: string): Faults {
  return {
    plant(place) {
      const source = append(
        place,
        `${library}/slug.go`,
        '\nfunc init()   {}\n\n// Idle does nothing.\nfunc Idle() { errors.New("lost") }\n',
      );
      const tests = append(
        place,
        `${binary}/main_test.go`,
        '\nfunc TestPlanted(t *testing.T) { t.Error("planted") }\n',
      );
      return [
        `${source(1)} gofmt`,
        `${source(1)} no-init-function`,
        `${source(4)} unreachable`,
        `${source(4)} errcheck`,
        `${tests(1)} failed-test`,
      ];
    },
    breakTypes: (place) => `${append(place, `${library}/slug.go`, 'var _ int = "text"\n')()} compile`,
  };
}

function rustFaults(library: string, binary: string, unused: (place: Project) => string): Faults {
  return {
    plant(place) {
      place.write({ [`${library}src/extra.rs`]: 'pub fn one()  -> i32 {\n    println!("one");\n    return 1;\n}\n' });
      const source = place.read(`${library}src/lib.rs`).replace('\n\n', '\n\n#[doc(hidden)]\npub mod extra;\n\n');
      place.write({ [`${library}src/lib.rs`]: source });
      const tests = append(place, `${binary}tests/cli.rs`, '\n#[test]\nfn planted() {\n    assert_eq!(1 + 1, 3);\n}\n');
      const extra = `${library}src/extra.rs`;
      return [
        `${extra}:1 rustfmt`,
        `${extra}:2 print-only-in-main`,
        `${extra}:3 clippy::needless_return`,
        `${tests(3)} failed-test`,
        `${unused(place)} unused-dependency`,
      ];
    },
    breakTypes: (place) => `${append(place, `${library}src/lib.rs`, 'const _: i32 = "text";\n')()} E0308`,
  };
}

function unusedCrate(manifest: string, way: string) {
  return (place: Project) => {
    place.write({
      'spare/Cargo.toml': '[package]\nname = "spare"\nversion = "0.1.0"\nedition = "2024"\n',
      'spare/src/lib.rs': '\n',
    });
    return append(place, manifest, `[dependencies.spare]\npath = "${way}spare"\n`)();
  };
}

const SHAPES: [MiseLanguage, string, string[], Faults][] = [
  ['go', 'module', ['go', 'run', './cmd/demo'], goFaults('slug', 'cmd/demo')],
  ['go', 'workspace', ['go', 'run', './apps/cli'], goFaults('libs/slug', 'apps/cli')],
  ['rust', 'crate', ['cargo', 'run', '--'], rustFaults('', '', unusedCrate('Cargo.toml', ''))],
  [
    'rust',
    'workspace',
    ['cargo', 'run', '--'],
    rustFaults('crates/slug/', 'crates/cli/', unusedCrate('crates/slug/Cargo.toml', '../../')),
  ],
];

async function expectUntidy(place: Project) {
  const stderr = expectExit(await place.run([...MISE_CHECK, '--only', 'app:tidy']), 1);
  expect(stderr).toContain('-require example.com/unused');
}

test.for(SHAPES.filter(([, shape]) => IS_LONG_RUN || shape === 'workspace'))(
  'a new %s %s is green in a fresh clone, and red for each fault',
  async ([lang, shape, start, faults], t) => {
    const [{ checkride }, { env }] = await Promise.all([packedProduct(), languageTools(t, lang)]);
    const origin = new Project(tempDir('demo'));
    origin.env = env;
    const init = await mustRun(origin, [
      checkride,
      'init',
      '--lang',
      lang,
      '--shape',
      shape,
      '--author',
      `Ada "${MISSPELLED}d" O'Neil`,
    ]);
    expect(origin.has('package.json')).toBe(false);
    const clone = new Project(tempDir("Zoé's clone"));
    clone.env = env;
    clone.git('clone', '--quiet', origin.commit().dir, '.');

    const steps = init.stderr.match(/(?<=^\s+)mise .*/gm) ?? [];
    expect(steps.at(-1)).toBe(MISE_CHECK.join(' '));
    for (const step of steps.slice(0, -1)) await mustRun(clone, ['sh', '-c', step]);
    expectGreen(await clone.run([...MISE_CHECK, '--strict'], { cwd: 'rules' }));
    const checks = EVERY_CHECK.map((name) => clone.check(name));
    expect(checks.filter((check) => !check.ok || check.skipped || check.cached)).toEqual([]);
    expect(TARGET_SLOTS.map((name) => clone.check(name).pin_source)).toEqual(TARGET_SLOTS.map(() => 'mise'));
    expect((await mustRun(clone, ['mise', 'exec', '--', ...start, 'Hello, World!'])).stdout).toBe('hello-world\n');
    await mustRun(clone, ['mise', 'exec', '--', 'ast-grep', 'test', '--skip-snapshot-tests']);
    expect(clone.git('status', '--porcelain')).toBe('');

    // The stop hook starts outside mise, and must still find what the agent's own run stored.
    await mustRun(clone, ['sh', '.checkride/hook.sh', 'dirty', 'claude'], { input: '{"session_id":"one"}' });
    append(clone, 'README.md', '\nMore.\n');
    expectGreen(await clone.run(MISE_CHECK));
    await mustRun(clone, ['sh', '.checkride/hook.sh', 'gate', 'claude'], { input: '{"session_id":"one"}' });
    expect(EVERY_CHECK.filter((name) => !clone.check(name).cached)).toEqual([]);

    if (lang === 'go') {
      const module = shape === 'module' ? 'go.mod' : 'libs/slug/go.mod';
      clone.write({ 'unused/go.mod': 'module example.com/unused\n' });
      append(
        clone,
        module,
        `\nrequire example.com/unused v0.0.0\n\nreplace example.com/unused => "${clone.path('unused')}"\n`,
      );
      await expectUntidy(clone);
      clone.remove('unused').git('checkout', module);
    }

    const readme = append(clone, 'README.md', `\n#Heading\n\nWe ${MISSPELLED} [this](gone.md).\n`);
    const planted = faults.plant(clone);
    await mustRun(clone, ['sh', '-c', steps.at(-2) ?? '']);
    expectRed(await clone.run(MISE_CHECK), ...planted, `${readme(1)} MD018`, `${readme(3)} typo`);
    expect(EVERY_CHECK.filter((name) => clone.check(name).ok)).toEqual(['app:types', 'unclaimed']);

    const typeError = faults.breakTypes(clone);
    expectRed(await clone.run([...MISE_CHECK, '--only', 'types']), typeError);
  },
);
