import { expect, test } from 'vitest';

import { library } from '../../support/library-project.ts';
import type { Files } from '../../support/project.ts';
import { expectBaselined, expectGreen, expectRed } from '../../support/verdict.ts';

const fence = (code: string, language = 'ts') => `<!-- snippet: check -->\n\n\`\`\`${language}\n${code}\n\`\`\`\n`;
const use = (argument: string) => `import { double } from '@acme/lib';\nconst unused = double(${argument});`;

const documented = (files: Files) =>
  library({
    'checkride.config.json': { checks: { snippets: 'snippets', 'snippets-dist': 'snippets-dist' } },
    ...files,
  }).link(['typescript']);

test('snippets checks tagged fences against the source, with no build, and names their place in the document', async () => {
  const others = `\`\`\`ts\nnot code\n\`\`\`\n\n\`\`\`\`md\n${fence('nor this')}\`\`\`\`\n`;
  const demo = documented({
    'README.md': `# Demo\n\n${fence(use('1'))}\n${fence(use('2'), 'typescript')}\n${others}`,
    'docs/inner.md': fence("import { double } from '../src/index.ts';\ndouble(1);"),
  }).remove('dist');
  await expectGreen(demo, 'snippets');
  expect(demo.git('status', '--porcelain')).toBe('');

  demo.write({ 'src/index.ts': 'export const double = (n: string): string => n + n;\n' });
  await expectRed(demo, 'snippets', 'README.md:7:23 TS2345', 'docs/inner.md:5:8 TS2345');
  await expectBaselined(demo, 'snippets');
});

test('a document with CRLF, a byte order mark and a fence in a list gives the same place', async () => {
  const item = `- Step\n\n${fence(use("'x'")).replaceAll(/^(?=.)/gm, '  ')}`;
  await expectRed(
    documented({ 'docs/é d.md': `\uFEFF${item.replaceAll('\n', '\r\n')}` }),
    'snippets',
    'docs/é d.md:7:25 TS2345',
  );
});

test('an error in the source is left to types, unless it keeps tsc from the snippets', async () => {
  const demo = documented({ 'README.md': fence(use('1')) });
  await expectGreen(demo.write({ 'src/index.ts': 'export const double = (n: number): string => n;\n' }), 'snippets');
  await expectRed(
    demo.write({ 'src/index.ts': 'export const double = (;\n' }),
    'snippets',
    'a syntax error stopped tsc',
  );
});

test('no snippet, or a tag before something else, is no pass', async () => {
  await expectRed(documented({ 'README.md': '# Demo\n' }), 'snippets', 'no snippet is tagged');
  await expectRed(documented({ 'README.md': fence('ls', 'sh') }), 'snippets', 'README.md:1 stray-tag');
});

test('snippets-dist checks against the declarations in the tarball', async () => {
  const demo = documented({ 'README.md': fence(use('1')) });
  await expectGreen(demo, 'snippets-dist');
  await expectRed(
    demo.write({ 'dist/index.d.ts': 'export declare const triple: number;\n' }),
    'snippets-dist',
    'README.md:4:10 TS2305',
  );
  await expectRed(demo.remove('dist/index.d.ts'), 'snippets-dist', 'TS7016');
  await expectGreen(demo, 'snippets');
});
