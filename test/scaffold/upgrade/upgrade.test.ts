import fs from 'node:fs';

import { describe, expect, it } from 'vitest';

import { VERSION } from '../../../src/model/build.ts';
import { age, initialized, MANIFEST, OLD_TARBALL, replaceIn } from '../../support/aged-project.ts';
import { expectExit } from '../../support/exit.ts';
import { IS_LONG_RUN } from '../../support/long-run.ts';
import { BIN, project } from '../../support/project.ts';

const OLD_PIN = { 'package.json': (text: string) => text.replace(/"oxlint": "[^"]+"/, '"oxlint": "1.0.0"') };
const RULE = 'rules/ts/named-exports.yml';

describe('upgrade', () => {
  it('makes an untouched project what init would make today', async () => {
    const repo = (await initialized(['--shape', 'hybrid'])).commit();
    age(repo, { ...OLD_PIN, [RULE]: () => undefined, 'rules/ts/retired.yml': () => 'id: retired\n' });
    replaceIn(repo, '.checkride/hook.sh', /$/, '# older\n').commit();
    expect((await repo.cli(['doctor'])).stderr).toMatch(
      /! checkride .* but the project has 0\.0\.1.*checkride upgrade/,
    );
    expect(expectExit(await repo.cli(['upgrade', '--dry-run']), 0)).toContain('-    "oxlint": "1.0.0"');
    expect(repo.git('status', '--porcelain')).toBe('');

    const report = expectExit(await repo.cli(['upgrade'], { cwd: 'src' }), 0);
    expect(report).toMatch(
      /checkride: 0\.0\.1 .*devDependencies\.oxlint "1\.0\.0" -> .*pnpm install.*checkride baseline --rule/s,
    );
    expect(expectExit(await repo.cli(['upgrade']), 0)).toContain('Nothing to change');
    expect(repo.commit().git('diff', '--name-only', 'HEAD~2')).toBe(`${MANIFEST}\n`);
    expect((await repo.cli(['doctor'])).stderr).toContain('✓ checkride');
  });

  it('keeps edits, deletions and starter code', async () => {
    const repo = age(await initialized(), {
      ...OLD_PIN,
      [RULE]: (text) => `# older\n${text}`,
      'rules/ts/retired.yml': () => 'id: retired\n',
      '.gitignore': (text) => text.replace('.env\n', ''),
    });
    replaceIn(repo, 'package.json', '"oxlint": "1.0.0",', '"oxlint": "1.0.0",\n    "mine": "1.0.0",');
    replaceIn(repo, 'AGENTS.md', '## Definition of done', '## Done');
    const mine = {
      'rules/ts/retired.yml': 'id: mine\n',
      'README.md': '# Mine\n',
      Dockerfile: `COPY ${OLD_TARBALL} .\n`,
      'AGENTS.md': repo.read('AGENTS.md'),
    };
    repo
      .write({ ...mine, '.gitignore': 'mine\r\n' })
      .remove(RULE)
      .remove('CLAUDE.md')
      .remove('src');
    expectExit(await repo.cli(['hooks', 'remove', 'protect']), 0);

    const report = expectExit(await repo.commit().cli(['upgrade']), 0);
    expect(report).toMatch(/stays deleted.*You edited it.*keeps the stanza.*Dockerfile still names it/s);
    expect(repo.json('package.json').devDependencies).toMatchObject({
      mine: '1.0.0',
      oxlint: expect.not.stringMatching(/^1\.0\.0/),
    });
    for (const [file, text] of Object.entries(mine)) expect(repo.read(file)).toBe(text);
    expect(repo.read('.gitignore')).toBe('mine\r\n.env\r\n');
    expect([RULE, 'CLAUDE.md', 'src', OLD_TARBALL].map((file) => repo.has(file))).toEqual([false, false, false, true]);
    expect(repo.read('.claude/settings.json')).not.toContain('protect');
  });

  it('leaves a conflict with both sides, and goes no further until it is resolved', async () => {
    const repo = replaceIn(
      age(await initialized(), OLD_PIN),
      'package.json',
      '"oxlint": "1.0.0"',
      '"oxlint": "1.5.0"',
    ).commit();
    const { exitCode, stdout } = await repo.cli(['upgrade', '--json']);
    expect([exitCode, JSON.parse(stdout).conflicts]).toEqual([1, ['package.json']]);
    const conflict = /<{7} yours\n( +"oxlint": "1\.5\.0",\n)={7}\n +"oxlint": "[\d.]+",\n>{7} upgrade\n/;
    expect(repo.read('package.json')).toMatch(conflict);
    expect(expectExit(await repo.cli(['upgrade', '--force']), 1)).toContain('package.json');
    expect(expectExit(await replaceIn(repo, 'package.json', conflict, '$1').cli(['upgrade']), 0)).toContain(
      'Nothing to change',
    );
    expect(repo.has(repo.json('package.json').devDependencies.checkride.replace('file:', ''))).toBe(true);
  });

  it('refuses a dirty tree unless forced, and a downgrade always', async () => {
    expect(expectExit(await project().cli(['upgrade']), 2)).toContain('checkride init');
    const repo = age(await initialized())
      .commit()
      .write({ 'notes.txt': '' });
    expect(expectExit(await repo.cli(['upgrade']), 2)).toMatch(/notes\.txt.*--force/);
    expect(expectExit(await repo.remove('.git').cli(['upgrade']), 2)).toContain('not in a git repository');
    expectExit(await repo.cli(['upgrade', '--force']), 0);

    const manifest = repo.json(MANIFEST);
    for (const newer of [{ build: { ...manifest.build, version: '99.0.0' } }, { superseded: [manifest.build.id] }]) {
      expect(
        expectExit(await repo.write({ [MANIFEST]: { ...manifest, ...newer } }).cli(['upgrade', '--force']), 2),
      ).toContain('never goes back');
    }
  });

  it('finishes after being killed between any two writes', async () => {
    const repo = age(await initialized(), { ...OLD_PIN, [RULE]: (text) => `# older\n${text}` });
    replaceIn(repo, 'package.json', '"oxlint": "1.0.0"', '"oxlint": "1.5.0"').commit();
    const killer = project({
      'kill.mjs': `import fs from 'node:fs';
const { renameSync } = fs;
let left = Number(process.env.KILL_AFTER);
fs.renameSync = (...paths) => {
  renameSync(...paths);
  if (--left === 0) process.kill(process.pid, 'SIGKILL');
};`,
    });
    const tree = () => (repo.git('add', '--all'), repo.git('write-tree').trim());
    expectExit(await repo.cli(['upgrade']), 1);
    const finished = tree();
    // The journal, the tarball, the rule, package.json and the manifest.
    for (const writes of IS_LONG_RUN ? ['1', '2', '3', '4', '5'] : ['2', '4']) {
      repo.git('reset', '--hard');
      expectExit(
        await repo.run([process.execPath, '--import', killer.path('kill.mjs'), BIN, 'upgrade'], {
          env: { KILL_AFTER: writes },
        }),
        -1,
      );
      expectExit(await repo.cli(['upgrade']), 1);
      expect(repo.git('diff', finished, tree()), `after ${writes} writes`).toBe('');
    }
  });

  it.each([
    ['go', 'golangci-lint'],
    ['rust', 'typos'],
  ])('moves the pins and the launcher of a %s project', async (lang, tool) => {
    const repo = await initialized(['--lang', lang]);
    const [pins, launcher] = [repo.read('mise.toml'), repo.read('.checkride/bin/checkride')];
    age(repo, { 'mise.toml': (text) => text.replace(new RegExp(`^${tool} = .*`, 'm'), `${tool} = "0.1.0"`) });
    replaceIn(repo, 'mise.toml', '"0.1.0"', '"0.1.0" # mine\njq = "1.7"');
    expect(expectExit(await repo.commit().cli(['upgrade']), 0)).toContain('mise install');
    expect(repo.read('mise.toml').replace(' # mine\njq = "1.7"', '')).toBe(pins);
    expect(repo.read('.checkride/bin/checkride')).toBe(launcher);
    expect(fs.statSync(repo.path('.checkride/bin/checkride')).mode & 0o100).toBeTruthy();
  });

  it('moves a published pin only when that package is running', async () => {
    for (const [name, pin] of [
      ['checkride', VERSION],
      ['@acme/checkride', 'npm:@acme/checkride@0.0.1'],
    ]) {
      const repo = age(await initialized(['--runtime', `${name}@0.0.1`])).commit();
      expectExit(await repo.cli(['upgrade']), 0);
      expect(repo.json('package.json').devDependencies.checkride).toBe(pin);
    }
  });

  it("changes only checkride's own lines in an adopted repository", async () => {
    const files = {
      'package.json': '{\r\n\t"name": "old",\r\n\t"scripts": {\r\n\t\t"check": "make"\r\n\t}\r\n}\r\n',
      'package-lock.json': '{}\n',
      'index.js': '',
      '.github/workflows/check.yml': 'name: Mine\n',
    };
    const repo = (await initialized(['--add', 'lint', '--ci'], files)).commit();
    age(repo, {
      'package.json': (text) =>
        OLD_PIN['package.json'](text).replace('"check": "checkride"', '"check": "checkride run"'),
      '.github/workflows/check.yml': (text) => text.replace('ubuntu', 'older'),
    });
    expect(expectExit(await repo.commit().cli(['upgrade']), 0)).toContain('npm install');
    expect(repo.commit().git('diff', '--name-only', 'HEAD~2')).toBe(`${MANIFEST}\n`);
  });
});
