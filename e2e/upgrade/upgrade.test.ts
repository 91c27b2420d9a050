import fs from 'node:fs';
import path from 'node:path';

import { describe, expect, it } from 'vitest';

import { MISE_VERSIONS } from '../../generators/blocks/mise/versions.ts';
import { pinned } from '../../generators/blocks/ts/versions.ts';
import { replaceIn } from '../../test/support/aged-project.ts';
import { blockIn, runBlock } from '../../test/support/docs.ts';
import { expectExit } from '../../test/support/exit.ts';
import { Project, project, tempDir } from '../../test/support/project.ts';
import { generatedProject } from '../support/generated.ts';
import { languageTools, MISE_CHECK } from '../support/languages.ts';
import { managerEnv } from '../support/managers.ts';
import { mustRun, packedProduct, provisionOnce } from '../support/provision.ts';

const NODE_TYPES = pinned('@types/node')['@types/node'];
const OLD_NODE_TYPES = '22.20.7';
const RULE = 'rules/ts/named-exports.yml';

/** The packed product with other pins, templates and rules, which stands for the build before it. */
async function olderBuild() {
  const { packageDir } = await packedProduct();
  const directory = await provisionOnce(path.join(process.env.CHECKRIDE_TEST_TMP ?? '', 'older'), async (empty) => {
    fs.cpSync(packageDir, empty, { recursive: true });
    const build = new Project(empty).write({ 'dist/build-id': 'older' }).remove('dist/runtime');
    for (const chunk of fs.readdirSync(build.path('dist/chunks')).map((name) => `dist/chunks/${name}`)) {
      const text = build.read(chunk).replace(`"${NODE_TYPES}"`, `"${OLD_NODE_TYPES}"`);
      build.write({ [chunk]: text.replace(`"${MISE_VERSIONS.typos}"`, '"1.0.0"') });
    }
    replaceIn(build, RULE, /^message: .*/m, 'message: An older message.');
    replaceIn(build, 'templates/repo/.editorconfig.hbs', 'root = true', 'root = false');
    replaceIn(build, 'templates/agents/hook.sh', /$/, '# older\n');
  });
  return [process.execPath, path.join(directory, 'dist/bin.js')];
}

async function expectUpgradeToGreen(repo: Project, upgrade: string[], check: string[]) {
  const result = await repo.commit('Edit').run([...upgrade, 'upgrade', '--json']);
  expectExit(result, 0);
  const steps: string[] = JSON.parse(result.stdout).next_steps;
  // The tools that mise would download are in place already.
  for (const step of steps.slice(0, -1).filter((line) => line !== 'mise install')) await mustRun(repo, step.split(' '));
  await expectGreenAndCurrent(repo, check);
}

async function expectGreenAndCurrent(repo: Project, check: string[]) {
  expectExit(await repo.run([...check, '--strict']), 0);
  expect(expectExit(await repo.commit('Upgrade').run([...check, 'upgrade']), 0)).toContain('Nothing to change');
}

describe('from one packed build to the next', () => {
  it('keeps edits, applies changes and stays green in a TypeScript project', async () => {
    const [older, { checkride, packageDir }] = [await olderBuild(), await packedProduct()];
    const repo = new Project(tempDir('demo'));
    repo.env = await managerEnv('pnpm');
    await mustRun(repo, [...older, 'init']);
    await mustRun(repo, ['pnpm', 'install']);
    replaceIn(repo, 'package.json', '"check:all"', '"mine": "checkride --list",\n    "check:all"');
    replaceIn(repo, 'fallow.toml', /^/, '# Ours.\n');
    replaceIn(repo, '.editorconfig', /$/, '\n[*.txt]\nindent_size = 8\n');

    const conflicted = new Project(tempDir('conflicted'));
    repo.commit().git('clone', '--quiet', '.', conflicted.dir);
    replaceIn(conflicted, RULE, 'An older message.', 'My message.').commit();
    expectExit(await conflicted.run([checkride, 'upgrade']), 1);
    expect(conflicted.read(RULE)).toMatch(/<{7} yours\nmessage: My message\.\n={7}\nmessage: .+\n>{7} upgrade\n/);

    fs.symlinkSync(packageDir, repo.path('../checkride'));
    await runBlock(repo, blockIn('docs/upgrade.md', 'upgrade --dry-run'));
    await expectGreenAndCurrent(repo, ['node_modules/.bin/checkride']);
    expect(repo.json('package.json').scripts.mine).toBe('checkride --list');
    expect(repo.json('node_modules/@types/node/package.json').version).toBe(NODE_TYPES);
    expect(repo.read('.editorconfig')).toMatch(/root = true.*indent_size = 8/s);
    expect(repo.read(RULE) + repo.read('.checkride/hook.sh')).not.toContain('older');
    expect(repo.git('ls-files', '*.tgz').trim().split('\n')).toHaveLength(1);
    expect(expectExit(await repo.run([...older, 'upgrade']), 2)).toContain('never goes back');
  });

  it('does the same in a Rust project, whose launcher then runs the new build', async (context) => {
    const [older, { checkride }, { env }] = [
      await olderBuild(),
      await packedProduct(),
      await languageTools(context, 'rust'),
    ];
    const repo = new Project(tempDir('demo'));
    repo.env = env;
    await mustRun(repo, [...older, 'init', '--lang', 'rust']);
    replaceIn(repo, 'mise.toml', 'typos = "1.0.0"', 'typos = "1.0.0" # Spelling.');
    await expectUpgradeToGreen(repo, [checkride], MISE_CHECK);
    expect(repo.read('mise.toml')).toContain(`typos = "${MISE_VERSIONS.typos}" # Spelling.`);
  });
});

it('follows the example template from one tag to the next, and stays green', async () => {
  const { checkride, packageDir } = await packedProduct();
  const source = project();
  fs.cpSync(path.join(packageDir, 'templates/example'), source.dir, { recursive: true });
  source.commit().git('tag', 'v1');
  const repo = await generatedProject('flat', {
    flags: ['--template', `${source.dir}#v1`, '--set', 'team=zorblat/web'],
  });
  replaceIn(repo, '.oxlintrc.json', '"no-alert": "error"', '"no-alert": "error",\n    "no-eval": "error"');
  replaceIn(repo, 'docs/decisions/0001-record-decisions.md', 'lasting', 'big');
  replaceIn(source, 'files/.oxlintrc.json.hbs', '"error"', '"error", "no-caller": "error"');
  replaceIn(source, 'files/.github/CODEOWNERS.hbs', /$/, '/docs/ @{{team}}\n').commit().git('tag', 'v2');

  await expectUpgradeToGreen(repo, [checkride], ['node_modules/.bin/checkride']);
  expect(repo.json('.oxlintrc.json').rules).toMatchObject({
    'no-alert': 'error',
    'no-eval': 'error',
    'no-caller': 'error',
  });
  expect(repo.read('.github/CODEOWNERS')).toBe('* @zorblat/web\n/docs/ @zorblat/web\n');
  expect(repo.read('docs/decisions/0001-record-decisions.md')).toContain('big');
});
