import { describe, expect, it } from 'vitest';

import { expectExit } from '../../test/support/exit.ts';
import { adopt, BASELINE, compare, filesIn, SOURCES } from '../../test/support/legacy-repo.ts';
import { type Files, project } from '../../test/support/project.ts';
import { alternates } from '../adopt/tools.ts';
import { packedProduct } from '../support/provision.ts';

function repoFor(slot: string, tool: string, files: Files) {
  return project({
    'package.json': { name: 'legacy', type: 'module', main: 'src/index.js' },
    '.gitignore': 'node_modules\n.check\n.fallow\n',
    'checkride.config.json': { checks: { types: false, links: false, [slot]: tool } },
    ...files,
  });
}

interface Tool {
  slot: string;
  tool: string;
  /** The package to link, from this repository unless it is an alternate. */
  npm?: string;
  isAlternate?: true;
  config: Files;
  extension: string;
  /** A file's text, with a finding that is its own for each name. */
  fault: (name: string) => string;
}

const TSCONFIG = { compilerOptions: { strict: true, types: [], noEmit: true }, include: ['src'] };
const BIOME = { linter: { rules: { recommended: false, suspicious: { noDoubleEquals: 'error' } } } };
const TOOLS: Tool[] = [
  {
    slot: 'types',
    tool: 'tsc',
    npm: 'typescript',
    config: { 'tsconfig.json': TSCONFIG },
    extension: 'ts',
    fault: (name) =>
      `export function ${name}(${name}Count: number) {\n  const ${name}Text: string = ${name}Count;\n  return ${name}Text;\n}\n`,
  },
  {
    slot: 'lint',
    tool: 'eslint',
    npm: 'eslint',
    isAlternate: true,
    config: { 'eslint.config.js': "export default [{ rules: { eqeqeq: 'error' } }];\n" },
    extension: 'js',
    fault: compare,
  },
  {
    slot: 'lint',
    tool: 'biome',
    npm: '@biomejs/biome',
    isAlternate: true,
    config: { 'biome.json': BIOME },
    extension: 'js',
    fault: compare,
  },
  {
    slot: 'struct',
    tool: 'ast-grep',
    npm: '@ast-grep/cli',
    config: {
      'sgconfig.yml': 'ruleDirs: [rules]\n',
      'rules/eq.yml': 'id: eq\nlanguage: JavaScript\nseverity: error\nmessage: Use ===\nrule:\n  pattern: $A == $B\n',
    },
    extension: 'js',
    fault: compare,
  },
  {
    slot: 'docs',
    tool: 'markdownlint-cli2',
    npm: 'markdownlint-cli2',
    config: { '.markdownlint-cli2.jsonc': { config: { default: false, MD034: true }, globs: ['src/**/*.md'] } },
    extension: 'md',
    fault: (name) => `Ripe ${name} and dried ${name} at https://${name}.example/${name} for ${name} lovers.\n\n`,
  },
  {
    slot: 'links',
    tool: 'links',
    config: {},
    extension: 'md',
    fault: (name) => `Read about [the ${name}](${name}.md) before you buy one.\n\n`,
  },
  {
    slot: 'spell',
    tool: 'cspell',
    npm: 'cspell',
    config: { 'cspell.json': { files: ['src/**'] } },
    extension: 'txt',
    fault: (name) => `The ${name} is ${name}zzq when it is ripe.\n`,
  },
];

describe.each(TOOLS)('$tool', ({ slot, tool, npm, isAlternate, config, extension, fault }) => {
  it('is green through an insertion and a rename, and red on a swap', async () => {
    const [from, to] = [`src/old.${extension}`, `src/new.${extension}`];
    const repo = repoFor(slot, tool, { ...config, [from]: fault('apple') + fault('pear') + fault('plum') });
    await adopt(npm ? repo.link([npm], isAlternate && (await alternates('current'))) : repo);
    expectExit(
      await repo
        .remove(from)
        .write({ [to]: `\n\n${fault('apple')}\n${fault('pear')}${fault('plum')}` })
        .cli(),
      0,
    );
    expect(filesIn(repo, slot)).toEqual([to, to, to]);
    expectExit(await repo.write({ [to]: fault('pear') + fault('plum') + fault('lemon') }).cli(), 1);
    expect(repo.check(slot).baselined).toBe(2);
  });
});

it.each([
  ['fallow', {}],
  ['knip', { 'knip.json': { include: ['files', 'exports'] } }],
])('%s is red when removing a call makes code in an untouched file dead', async (tool, config) => {
  const entry = (names: string) => `import { ${names} } from './helpers.js';\n\nconsole.log(${names});\n`;
  const repo = repoFor('dead', tool, {
    ...config,
    'src/index.js': entry('first, second'),
    'src/helpers.js': 'export const first = 1;\nexport const second = 2;\nexport const unused = 3;\n',
    'src/orphan.js': 'export const alone = 4;\n',
  });
  await adopt(repo.link([tool], tool === 'knip' ? await alternates('current') : undefined));
  repo.git('mv', 'src/orphan.js', 'src/stray.js');
  expectExit(await repo.cli(), 0);
  expect(expectExit(await repo.write({ 'src/index.js': entry('first') }).cli(), 1)).toMatch(
    /src\/helpers\.js:2.*second/,
  );
  expect(repo.check('dead').baselined).toBe(2);
});

it('masks and prunes nothing when a syntax error stops tsc early', async () => {
  const repo = repoFor('types', 'tsc', { 'tsconfig.json': TSCONFIG, 'src/a.ts': TOOLS[0].fault('apple') }).link([
    'typescript',
  ]);
  await adopt(repo);
  expect(expectExit(await repo.write({ 'src/b.ts': 'export const = ;\n' }).cli(), 1)).toContain('stopped tsc');
  expectExit(await repo.cli(['baseline']), 1);
  expect(repo.git('status', '--porcelain', BASELINE)).toBe('');
});

it('holds an unformatted file through edits and a rename, but not another in its place', async () => {
  const ugly = (name: string) => compare(name).replaceAll('  ', '\t\t');
  const repo = repoFor('format', 'prettier', {
    '.prettierignore': '*.json\n',
    'src/a.js': ugly('apple') + ugly('pear'),
  });
  await adopt(repo.link(['prettier']));
  expectExit(await repo.write({ 'src/a.js': ugly('apple') + ugly('pear') + ugly('plum') }).cli(), 0);
  repo.git('mv', 'src/a.js', 'src/b.js');
  expectExit(await repo.cli(), 0);
  expect(filesIn(repo, 'format')).toEqual(['src/b.js']);
  expectExit(
    await repo
      .commit()
      .remove('src/b.js')
      .write({ 'src/c.js': ugly('lemon') })
      .cli(),
    1,
  );
});

it.each([{}, { formatter: { indentStyle: 'space', indentWidth: 4 } }])(
  'writes a file that biome leaves alone under %j',
  async (settings) => {
    const repo = repoFor('lint', 'biome', { ...SOURCES, 'biome.json': { ...BIOME, ...settings } });
    repo.link(['@biomejs/biome'], await alternates('current'));
    expectExit(await repo.run([(await packedProduct()).checkride, 'baseline']), 0);
    expect(filesIn(repo)).toHaveLength(5);
    expectExit(await repo.run(['node_modules/.bin/biome', 'format', BASELINE]), 0);
  },
);
