import type { BlockFile, Inputs, ToolBlock } from '../../model.ts';
import { FIRST_APP, isAdopted, layoutOf } from './layout.ts';
import { memberName } from './members.ts';
import { pinned } from './versions.ts';

const RULES = 'rules/ts';
const TSX_RULES = 'rules/ts/tsx';

export const APP_RULE_FILES: readonly string[] = [RULES, TSX_RULES].map((at) => `${at}/libs-never-import-apps.yml`);

/**
 * Makes a copy of a rule for .tsx files, because a rule has one language and neither grammar parses all files of the
 * other. `languageGlobs` would not help: it hides either JSX from the TypeScript grammar, or every file from a rule
 * that says `language: TypeScript`.
 */
export const forTsx = (rule: string): string =>
  rule.replace(/^id: (.*)\nlanguage: TypeScript$/m, (_lines, id: string) => {
    const name = id.replaceAll("'", '');
    return `# The twin of ../${name}.yml, for .tsx files.\nid: ${name}-tsx\nlanguage: Tsx`;
  });

/** Returns a regular expression that matches the package's name, in quotes, in an import. */
export function packagePattern(name: string): string {
  return `^.${name.replaceAll('.', String.raw`\.`)}(/|.$)`;
}

function workspaceRules(inputs: Inputs): BlockFile[] {
  const { apps, libs } = layoutOf(inputs);
  if (libs === undefined) return [];
  const app = apps ? memberName(inputs, FIRST_APP) : inputs.name;
  const values = {
    libs,
    app,
    appPattern: packagePattern(app),
    appDirectory: apps ? `${apps}/${FIRST_APP}/` : '',
    appsFromLibs: apps ? `+${apps}` : '{3,}src',
  };
  return [
    { from: 'templates/ts/workspace', values },
    { from: `templates/ts/workspace/${RULES}`, to: TSX_RULES, values, adapt: forTsx },
  ];
}

export const astGrep: ToolBlock<'ast-grep'> = {
  tools: ['ast-grep'],
  slot: 'struct',
  langs: ['ts'],
  provide: (inputs) => ({
    files: [
      { path: 'sgconfig.yml', data: { ruleDirs: [RULES], testConfigs: [{ testDir: 'rules/tests/ts' }] } },
      { from: RULES, to: RULES },
      { from: RULES, to: TSX_RULES, adapt: forTsx },
      { from: 'rules/tests/ts', to: 'rules/tests/ts' },
      ...workspaceRules(inputs),
    ],
    devDependencies: pinned('@ast-grep/cli'),
    packageJson: isAdopted(inputs) ? {} : { scripts: { 'test:rules': 'ast-grep test --skip-snapshot-tests' } },
    checks: { struct: 'ast-grep' },
    agents: [
      `Each folder of source is a module: import it only through its \`index.ts\`, and export by name.${layoutOf(inputs).libs ? ' Import another package by its name; a library never imports an app.' : ''}`,
      'Unit tests go in `__tests__/` beside their code, and wider ones in `test/integration`, `test/e2e` or `test/contract`.',
    ],
  }),
};
