import type { BlockFile, Inputs, ToolBlock } from '../../model.ts';
import { firstAppKind, isAdopted, layoutOf } from './layout.ts';
import { memberName } from './members.ts';
import { pinned } from './versions.ts';

const RULES = 'rules/ts';
const RULE_TESTS = 'rules/tests/ts';
const TSX_RULES = 'rules/ts/tsx';

export const APP_RULE_FILES: readonly string[] = [RULES, TSX_RULES].map((at) => `${at}/libs-never-import-apps.yml`);

/**
 * Makes a copy of a rule for .tsx files, because a rule has one language and neither grammar parses all files of the
 * other. `languageGlobs` would not help: it hides either JSX from the TypeScript grammar, or every file from a rule
 * that says `language: TypeScript`.
 */
export const forTsx = (rule: string): string => twinOf(rule, 'tsx', 'Tsx');

const forJavaScript = (rule: string): string => twinOf(rule, 'js', 'JavaScript');

function twinOf(rule: string, extension: string, language: string): string {
  return rule.replace(/^id: (.*)\nlanguage: TypeScript$/m, (_lines, id: string) => {
    const name = id.replaceAll("'", '');
    return `# The twin of ../${name}.yml, for .${extension} files.\nid: ${name}-${extension}\nlanguage: ${language}`;
  });
}

/** Returns a regular expression that matches the package's name, in quotes, in an import. */
export function packagePattern(name: string): string {
  return `^.${name.replaceAll('.', String.raw`\.`)}(/|.$)`;
}

function workspaceRules(inputs: Inputs): BlockFile[] {
  const { apps, libs } = layoutOf(inputs);
  if (libs === undefined) return [];
  const first = firstAppKind(inputs) ?? '';
  const app = apps ? memberName(inputs, first) : inputs.name;
  const values = {
    libs,
    app,
    appPattern: packagePattern(app),
    appDirectory: apps ? `${apps}/${first}/` : '',
    appsFromLibs: apps ? `+${apps}` : '{3,}src',
  };
  return [
    { from: 'templates/ts/workspace', values },
    { from: `templates/ts/workspace/${RULES}`, to: TSX_RULES, values, adapt: forTsx },
  ];
}

/** A framework decides where files go and what they export, so only these rules suit it. */
const FRAMEWORK_RULES = ['test-name', 'no-test-imports'];

function rulesOf(inputs: Inputs): BlockFile[] {
  const forScripts = { from: `${RULES}/test-name.yml`, to: `${RULES}/js/test-name.yml`, adapt: forJavaScript };
  const copies = (rule: string, test: string): BlockFile[] => [
    { from: `${RULES}${rule}`, to: `${RULES}${rule}` },
    { from: `${RULES}${rule}`, to: `${TSX_RULES}${rule}`, adapt: forTsx },
    { from: `${RULE_TESTS}${test}`, to: `${RULE_TESTS}${test}` },
  ];
  return inputs.starter
    ? [forScripts, ...FRAMEWORK_RULES.flatMap((name) => copies(`/${name}.yml`, `/${name}-test.yml`))]
    : [forScripts, ...copies('', ''), ...workspaceRules(inputs)];
}

function notesOf(inputs: Inputs): string[] {
  if (inputs.starter) return ['Put a test beside its code, and name it as in `format.test.ts`.'];
  return [
    `Each folder of source is a module: import it only through its \`index.ts\`, and export by name.${layoutOf(inputs).libs ? ' Import another package by its name; a library never imports an app.' : ''}`,
    'Unit tests go in `__tests__/` beside their code, and wider ones in `test/integration`, `test/e2e` or `test/contract`.',
  ];
}

export const astGrep: ToolBlock<'ast-grep'> = {
  tools: ['ast-grep'],
  slot: 'struct',
  langs: ['ts'],
  provide: (inputs) => ({
    files: [
      { path: 'sgconfig.yml', data: { ruleDirs: [RULES], testConfigs: [{ testDir: RULE_TESTS }] } },
      ...rulesOf(inputs),
    ],
    devDependencies: pinned('@ast-grep/cli'),
    // A script that names it also tells a dead-code check that it is used. Adoption would take `test:rules` for a check.
    packageJson: {
      scripts: { [isAdopted(inputs) ? 'try-rules' : 'test:rules']: 'ast-grep test --skip-snapshot-tests' },
    },
    checks: { struct: 'ast-grep' },
    words: ['webp'],
    agents: notesOf(inputs),
  }),
};
