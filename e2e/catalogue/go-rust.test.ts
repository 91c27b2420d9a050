import { pathToFileURL } from 'node:url';

import { expect, test } from 'vitest';

import { GOVULNCHECK, MISE_VERSIONS, MUTANTS } from '../../generators/blocks/mise/versions.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { project } from '../../test/support/project.ts';
import { expectBaselined, expectGreen, expectRed } from '../../test/support/verdict.ts';
import { generatedMiseProject, languageTools } from '../support/languages.ts';
import { miseInstall, miseTools } from '../support/mise.ts';
import { mustRun } from '../support/provision.ts';

/** Nobody packages govulncheck or cargo-mutants, and compiling them takes minutes. */
const withoutCompiling = !IS_LONG_RUN;

const ADVISORY =
  '```toml\n[advisory]\nid = "RUSTSEC-2020-9999"\npackage = "itoa"\ndate = "2020-01-01"\n[versions]\npatched = [">= 9.0.0"]\n```\n\n# Planted flaw\n\nText.\n';

test('a new Rust project is green with prose and security, and cargo-deny needs its database', async (t) => {
  const { env } = await miseTools(t, { vale: MISE_VERSIONS.vale, 'cargo-deny': MISE_VERSIONS['cargo-deny'] });
  const demo = await generatedMiseProject(t, 'rust', 'crate', ['--add', 'prose,security']);
  // cargo-deny takes only an address with a host name, so git is told where that one really is.
  const database = project({ 'crates/itoa/RUSTSEC-2020-9999.md': ADVISORY }).commit();
  const url = 'https://localhost:1/advisories';
  demo.env = {
    ...demo.env,
    ...env,
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.${database.dir}.insteadOf`,
    GIT_CONFIG_VALUE_0: url,
  };
  demo.write({
    'deny.toml': `[advisories]\ndb-path = "${project().dir}"\ndb-urls = ["${url}"]\n\n[licenses]\nallow = ["MIT"]\n`,
  });
  await expectGreen(demo, 'prose');
  expect((await expectGreen(demo, 'app:security')).pin_source).toBe('mise');

  const { onPath } = await languageTools(t, 'rust');
  await mustRun(demo, ['cargo', 'add', 'itoa@=1.0.15'], { env: onPath });
  await mustRun(demo, ['cargo', 'fetch'], { env: onPath });
  await expectRed(demo, 'app:security', 'Cargo.toml RUSTSEC-2020-9999 itoa: Planted flaw');
  await expectBaselined(demo, 'app:security');
  database.remove('.git');
  await expectRed(demo, 'app:security', 'failed to fetch advisory database');
});

function goDatabase(symbol: string) {
  const [id, modified] = ['GO-2099-0001', '2026-01-01T00:00:00Z'];
  const affected = {
    package: { name: 'stdlib', ecosystem: 'Go' },
    ranges: [{ type: 'SEMVER', events: [{ introduced: '0' }] }],
    ecosystem_specific: { imports: [{ path: 'net/url', symbols: [symbol] }] },
  };
  return project({
    'index/db.json': { modified },
    'index/modules.json': [{ path: 'stdlib', vulns: [{ id, modified }] }],
    [`ID/${id}.json`]: { id, modified, summary: 'Planted flaw', affected: [affected], database_specific: {} },
  });
}

test.skipIf(withoutCompiling)('govulncheck fails on a vulnerable call, and without its database', async (t) => {
  await miseInstall(await languageTools(t, 'go'), GOVULNCHECK, MISE_VERSIONS[GOVULNCHECK]);
  const demo = await generatedMiseProject(t, 'go', 'workspace', ['--add', 'security']);
  const database = goDatabase('PathEscape');
  const config = demo.json('checkride.config.json');
  config.targets.app.checks.security.args = ['-db', pathToFileURL(database.dir).href];
  await expectGreen(demo.write({ 'checkride.config.json': config }), 'app:security');

  const [member] = /(?<=\.\/)\S+/.exec(demo.read('go.work')) ?? [];
  demo.write({
    [`${member}/escape/escape.go`]:
      'package escape\n\nimport "net/url"\n\nfunc Escape() string { return url.PathEscape("a") }\n',
  });
  await expectRed(demo, 'app:security', 'GO-2099-0001 Planted flaw', 'escape.go:5');
  await expectBaselined(demo, 'app:security');
  database.remove('.');
  await expectRed(demo, 'app:security', 'govulncheck did not finish');
});

test.skipIf(withoutCompiling)(
  'cargo-mutants passes a new crate, and fails on untested code or failing tests',
  async (t) => {
    await miseInstall(await languageTools(t, 'rust'), MUTANTS, MISE_VERSIONS[MUTANTS]);
    const demo = await generatedMiseProject(t, 'rust', 'crate', ['--add', 'mutation']);
    await expectGreen(demo, 'app:mutation');
    expect(demo.git('status', '--porcelain')).toBe('');

    const source = `${demo.read('src/lib.rs')}\n/// Untested.\npub fn half(n: u8) -> u8 {\n    n / 2\n}\n`;
    demo.write({ 'src/lib.rs': source, '.cargo/mutants.toml': 'examine_re = ["half"]\n' });
    await expectRed(demo, 'app:mutation', 'no test fails on: replace / with * in half');
    await expectRed(
      demo.write({ 'src/lib.rs': `${source}#[test]\nfn red() { panic!() }\n` }),
      'app:mutation',
      'before any mutation',
    );
  },
);
