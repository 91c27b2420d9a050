import path from 'node:path';

import type { BlockFile, Contributions, Starter, Table } from '../../model.ts';
import { FRAMEWORK_FACTS } from './frameworks.ts';
import { pinned } from './versions.ts';

/** Restyles one of our templates. It is right only for text as plain as theirs. */
function inStyle({ singleQuote, semi, useTabs, trailingComma }: Table): (text: string) => string {
  const edits: [isWanted: boolean, from: RegExp, to: string][] = [
    [!singleQuote, /'/g, '"'],
    [semi === false, /;$/gm, ''],
    [trailingComma === 'none', /,(?=\n\s*[\]}])/g, ''],
    [useTabs === true, / {2}/g, '\t'],
  ];
  return (text) =>
    edits.reduce((edited, [isWanted, from, to]) => (isWanted ? edited.replaceAll(from, to) : edited), text);
}

function firstTest(page: string): { to: string; values: Table } {
  const { dir, name, ext, base } = path.posix.parse(page);
  const isJsx = ext.endsWith('sx');
  // SvelteKit keeps names that start with a plus for itself.
  const to = `${dir}/${name.replace('+', '')}.test${isJsx ? ext : '.ts'}`;
  return { to, values: { component: name === 'App' ? name : 'Page', specifier: isJsx ? name : base } };
}

/** Sets vitest up to render a framework's components, and writes a first test. */
export function frameworkTests({ framework, page, viteConfig }: Starter): Partial<Contributions> {
  const { style, testPackages } = FRAMEWORK_FACTS[framework];
  const adapt = inStyle(style);
  const values = { framework, viteConfig: viteConfig ?? false };
  const test = page === undefined ? undefined : firstTest(page);
  const files: BlockFile[] = [
    { from: 'templates/frameworks/vitest.config.mts.hbs', values, adapt },
    ...(test
      ? [
          {
            from: 'templates/frameworks/page.test.hbs',
            to: test.to,
            values: { framework, ...test.values },
            adapt,
            starter: true as const,
          },
        ]
      : []),
  ];
  return {
    files,
    packageJson: { scripts: { test: 'vitest run' } },
    devDependencies: { ...pinned('happy-dom', 'vite', 'vitest'), ...testPackages },
  };
}
