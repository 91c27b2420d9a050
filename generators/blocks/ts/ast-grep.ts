import type { Block, FileSource, Inputs } from '../../model.ts';
import { FIRST_APP, isAdopted, layoutOf } from './layout.ts';
import { memberName } from './members.ts';
import { pinned } from './versions.ts';

export const APP_RULE_FILE = 'rules/ts/libs-never-import-apps.yml';

/** Matches a quoted import of that package. */
export function packagePattern(name: string): string {
  return `^.${name.replaceAll('.', String.raw`\.`)}(/|.$)`;
}

function workspaceRules(inputs: Inputs): FileSource[] {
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
  return [{ from: 'templates/ts/workspace', values }];
}

export const astGrep: Block = {
  slot: 'struct',
  langs: ['ts'],
  provide: (inputs) => ({
    files: [
      { path: 'sgconfig.yml', data: { ruleDirs: ['rules/ts'], testConfigs: [{ testDir: 'rules/tests/ts' }] } },
      { from: 'rules/ts', to: 'rules/ts' },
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
