import fs from 'node:fs';
import { pathToFileURL } from 'node:url';

import { describe, expect, it } from 'vitest';

import { initialized, MANIFEST, replaceIn } from '../../support/aged-project.ts';
import { expectExit } from '../../support/exit.ts';
import { type Files, type Project, project } from '../../support/project.ts';

const SETTINGS = 'checkride-template.json';
const QUESTIONS = {
  team: { message: 'Which team?' },
  tier: { choices: ['gold', 'free'], default: 'free' },
  docker: { type: 'boolean', default: false },
};
const logo = (version: number) => Uint8Array.from([137, 0, 255, version]);

function template(files: Files = {}, settings: object = {}) {
  return project({
    [SETTINGS]: { questions: QUESTIONS, when: { Dockerfile: 'docker' }, starter: ['notes'], ...settings },
    'files/docs/{{name}}.md.hbs': '# {{team}}\n\nFirst.\n\nSecond.\n\nTier {{tier}}.\n',
    'files/package.json.hbs': '{ "owner": {{json team}}, "scripts": { "ship": "v1" } }',
    'files/.gitignore': 'out/\n',
    'files/Dockerfile': 'FROM ${{ base }}\r\n',
    'files/run.sh': '#!/bin/sh\n',
    'files/logo.png': logo(1),
    'files/notes/first.txt': 'one\n',
    ...files,
  });
}

function tag(source: Project, name: string, files: Files = {}) {
  source.write(files).commit(name).git('tag', name);
  return source;
}

describe('init --template', () => {
  it('lays the files over the shape, and keeps bytes and run bits', async () => {
    const flags = ['--name', 'api', '--template', template().dir, '--set', 'team=A "&" B', '--set', 'docker=yes'];
    const repo = await initialized(flags);
    expect(repo.read('docs/api.md')).toBe('# A "&" B\n\nFirst.\n\nSecond.\n\nTier free.\n');
    expect(repo.json('package.json')).toMatchObject({ owner: 'A "&" B', scripts: { check: 'checkride', ship: 'v1' } });
    expect(repo.read('.gitignore')).toMatch(/\.check\/.*out\//s);
    expect(repo.read('Dockerfile')).toBe('FROM ${{ base }}\r\n');
    expect(new Uint8Array(fs.readFileSync(repo.path('logo.png')))).toEqual(logo(1));
    expect(fs.statSync(repo.path('run.sh')).mode & 0o100).toBeTruthy();
    expect(repo.json(MANIFEST).template.source).toMatch(/^\.\.\//);
    repo.commit();
    for (const args of [['init', ...flags], ['upgrade']])
      expect(expectExit(await repo.cli(args), 0)).toContain('Nothing to change');
  });

  it.each<[string, Files, string[], object?]>([
    ['--set team=<value>', {}, []],
    ['Did you mean "team"?', {}, ['--set', 'teams=a']],
    ['takes gold, free', {}, ['--set', 'team=a', '--set', 'tier=tin']],
    ['takes one line', {}, ['--set', 'team=a\nb']],
    ['is for --lang go', {}, ['--set', 'team=a', '--lang', 'rust'], { lang: 'go' }],
    ['unknown key "hooks"', {}, [], { hooks: ['rm'] }],
    ['"name" cannot name a question', {}, [], { questions: { name: { default: 'x' } } }],
    ['"../out"', { 'files/{{team}}': '' }, ['--set', 'team=../out']],
    ['"/tmp/out"', { 'files/{{team}}': '' }, ['--set', 'team=/tmp/out']],
    ['".GIT/hooks/pre-commit"', { 'files/{{team}}/hooks/pre-commit': '' }, ['--set', 'team=.GIT']],
    ['".checkride/hook.sh"', { 'files/.checkride/hook.sh': '' }, ['--set', 'team=a']],
    ['files/a.hbs: "nobody" not defined', { 'files/a.hbs': '{{nobody}}' }, ['--set', 'team=a']],
    ['no partials', { 'files/a.hbs': '{{#*inline "a"}}{{> a}}{{/inline}}' }, ['--set', 'team=a']],
    ['a.json:1', { 'files/a.json.hbs': '{ "a": {{team}} }' }, ['--set', 'team=a']],
    ['mise.toml does not parse', { 'files/mise.toml': '[' }, ['--set', 'team=a']],
  ])('refuses with %j, and writes nothing', async (message, files, flags, settings = {}) => {
    const repo = project();
    expect(expectExit(await repo.cli(['init', '--template', template(files, settings).dir, ...flags]), 2)).toContain(
      message,
    );
    expect(fs.readdirSync(repo.dir)).toEqual([]);
  });

  it("takes a template's own cspell.json that lists no words", async () => {
    const source = template({ 'files/cspell.json': '{ "language": "en" }' });
    const repo = await initialized(['--lang', 'go', '--template', source.dir, '--set', 'team=a']);
    expect(repo.json('cspell.json').language).toBe('en');
  });

  it('follows no link, and names a source that it cannot use', async () => {
    const source = template();
    fs.symlinkSync(project({ secret: 'x' }).dir, source.path('files/linked'));
    const attempts = [
      [source.dir, 'files/linked is a link'],
      [`${tag(source, 'v1').dir}#v1`, 'files/linked is a link'],
      [`${source.dir}#v9`, 'no branch, tag or commit "v9"'],
      [source.path('files'), 'is not a template'],
      [source.path('nowhere'), 'is not a directory'],
      [pathToFileURL(source.path('nowhere')).href, 'Cannot fetch'],
    ];
    for (const [spec, message] of attempts)
      expect(expectExit(await project().cli(['init', '--template', spec]), 2)).toContain(message);
    expect(expectExit(await project().cli(['init', '--set', 'a=b']), 2)).toContain('needs --template');
  });

  it('uses a token in the URL, and does not record it', async () => {
    const source = tag(template(), 'v1');
    const repo = project();
    repo.env = {
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: `url.${source.dir}.insteadOf`,
      GIT_CONFIG_VALUE_0: 'http://me:secret@127.0.0.1/t',
    };
    const report = expectExit(
      await repo.cli(['init', '--template', 'http://me:secret@127.0.0.1/t', '--set', 'team=a']),
      0,
    );
    expect(repo.json(MANIFEST).template.source).toBe('http://127.0.0.1/t');
    expect(report + repo.read(MANIFEST)).not.toContain('secret');
  });
});

describe('upgrade with a template', () => {
  async function atFirstTag() {
    const source = tag(template(), 'v1.0.0');
    const repo = await initialized([
      '--name',
      'api',
      '--template',
      `${pathToFileURL(source.dir).href}#v1.0.0`,
      '--set',
      'team=Core',
    ]);
    return { source, repo };
  }

  it('moves to the next tag, keeps edits, and never goes back', async () => {
    const { source, repo } = await atFirstTag();
    replaceIn(repo, 'docs/api.md', 'First.', 'Mine.').commit();
    replaceIn(
      replaceIn(source, 'files/package.json.hbs', 'v1', 'v2'),
      'files/docs/{{name}}.md.hbs',
      'Tier',
      '{{region}}',
    );
    replaceIn(source, SETTINGS, '"team": {', '"region": { "default": "eu" }, "team": {').remove('files/run.sh');
    tag(source, 'v1.10.0', { 'files/logo.png': logo(2), 'files/notes/first.txt': 'two\n', 'files/new.txt': 'new\n' });
    tag(source, 'v2.0.0-rc.1', { 'files/early.txt': '' });

    expect(expectExit(await repo.cli(['upgrade', '--set', 'docker=true']), 0)).toMatch(
      /Template: .*#v1\.0\.0 .* -> .*#v1\.10\.0/,
    );
    expect(repo.read('docs/api.md')).toBe('# Core\n\nMine.\n\nSecond.\n\neu free.\n');
    expect(repo.git('status', '--porcelain').split('\n').toSorted()).toEqual([
      '',
      ' D run.sh',
      ` M ${MANIFEST}`,
      ' M docs/api.md',
      ' M logo.png',
      ' M package.json',
      '?? Dockerfile',
      '?? new.txt',
    ]);
    expect(expectExit(await repo.commit().cli(['upgrade']), 0)).toContain('Nothing to change');
    expect(expectExit(await repo.cli(['upgrade', '--force', '--template', '#v1.0.0']), 2)).toContain('never goes back');
    expectExit(await repo.cli(['upgrade', '--template', '#main']), 0);
    expect(repo.has('early.txt')).toBe(true);
  });

  it('loses neither side of a conflict, in text or in a binary file', async () => {
    const { source, repo } = await atFirstTag();
    replaceIn(repo, 'docs/api.md', 'Second.', 'Mine.')
      .write({ 'logo.png': logo(7), 'new.txt': 'mine\n' })
      .commit();
    tag(replaceIn(source, 'files/docs/{{name}}.md.hbs', 'Second.', 'Theirs.'), 'v2', {
      'files/logo.png': logo(2),
      'files/new.txt': 'theirs\n',
    });
    expect(expectExit(await repo.cli(['upgrade']), 1)).toContain('logo.png.upgrade');
    expect(repo.read('docs/api.md')).toContain('<<<<<<< yours\nMine.\n=======\nTheirs.\n>>>>>>> upgrade\n');
    expect(repo.read('new.txt')).toMatch(/mine.*theirs/s);
    expect(['logo.png', 'logo.png.upgrade'].map((file) => fs.readFileSync(repo.path(file))[3])).toEqual([7, 2]);
  });

  it('gives a project its first template', async () => {
    const repo = (await initialized()).commit();
    const flags = ['--template', template().dir, '--set', 'team=Core'];
    expect(expectExit(await repo.cli(['init', ...flags]), 2)).toContain('checkride upgrade --template');
    expectExit(await repo.cli(['upgrade', ...flags]), 0);
    expect(repo.json('package.json').owner).toBe('Core');
  });
});
