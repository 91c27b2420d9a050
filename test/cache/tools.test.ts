import fs from 'node:fs';

import { expect, test } from 'vitest';

import { executed, toolProject } from '../support/checks.ts';

test("a source edit reruns no Markdown check, a Markdown edit no type check, and a dev server's log no analyser", async () => {
  const repo = toolProject();
  const analysers = ['--skip', 'test'];
  await repo.cli(analysers);
  await repo.write({ 'src/add.ts': `${repo.read('src/add.ts')}// more\n` }).cli(analysers);
  expect(executed(repo)).toEqual(['types', 'lint', 'struct', 'dead', 'spell']);
  await repo.write({ 'README.md': '# Other\n' }).cli(analysers);
  expect(executed(repo)).toEqual(['struct', 'docs', 'links', 'spell']);
  await repo.write({ 'logs/server.log': 'started' }).cli(analysers);
  expect(executed(repo)).toEqual([]);
});

test('the tools that claim never to read a kind of file say the same whatever it holds', async () => {
  const repo = toolProject();
  const code = "import { none } from './absent.ts'; const a: string = 1; debugger;";
  repo.write({ 'src/notes.md': `# Notes\n\n\`\`\`ts\n${code}\n\`\`\`\n\n<script>${code}</script>\n` });
  expect((await repo.cli(['--no-cache', '--only', 'types,lint,dead'])).exitCode).toBe(0);
  repo.remove('src/notes.md').write({ 'src/notes.ts': '#Bad heading\n\n\n[a](absent.md)' });
  expect((await repo.cli(['--no-cache', '--only', 'docs,links'])).exitCode).toBe(0);
});

test('a file-by-file tool judges the edited files and those with findings, under its own ignore rules', async () => {
  const repo = toolProject({
    'old.md': '#wrold\n',
    'clean.md': '# Clean\n',
    'edited.md': '# Edited\n',
    'vendor/a.md': '# Vendor\n',
  });
  await repo.cli(['--only', 'docs,spell']);
  const { stderr } = await repo
    .write({ 'edited.md': '#wrold\n', 'vendor/a.md': '#wrold\n' })
    .cli(['--only', 'docs,spell']);
  for (const name of ['docs', 'spell']) {
    expect(repo.check(name).argv).toEqual(expect.arrayContaining(['edited.md', 'old.md']));
    expect(repo.check(name).argv).not.toContain('clean.md');
  }
  const findings = (text: string) => text.split('\n').filter((line) => /^ {2}\S+:\d/.test(line));
  expect(findings(stderr)).toEqual(findings((await repo.cli(['--only', 'docs,spell', '--no-cache'])).stderr));
  expect(stderr).not.toContain('vendor');
});

test('a shared config in another package, and a generated source, reach the type check', async () => {
  const repo = toolProject({
    'packages/config/base.json': { compilerOptions: { strict: false } },
    'src/a.ts': "import { value } from '../generated/value.ts';\nexport const a = (b) => b + value.toFixed();\n",
    'generated/value.ts': 'export const value = 1;\n',
  });
  const { strict: _, ...compilerOptions } = repo.json('tsconfig.json').compilerOptions;
  repo.write({ 'tsconfig.json': { extends: './packages/config/base.json', compilerOptions, include: ['src'] } });
  const verdict = async (files = {}) => (await repo.write(files).cli(['--only', 'types'])).exitCode;
  expect(await verdict()).toBe(0);
  expect(await verdict({ 'packages/config/base.json': { compilerOptions: { strict: true } } })).toBe(1);
  expect(await verdict({ 'packages/config/base.json': { compilerOptions: { strict: false } } })).toBe(0);
  expect(await verdict({ 'generated/value.ts': "export const value = '';\n" })).toBe(1);
});

test('a type that changes makes a type-aware rule fire in an untouched file', async () => {
  const repo = toolProject({
    '.oxlintrc.json': { options: { typeAware: true }, categories: { correctness: 'error' } },
    'src/job.ts': 'export function job(): void {}\n',
    'src/use.ts': "import { job } from './job.ts';\njob();\n",
  });
  expect((await repo.cli(['--only', 'lint'])).exitCode).toBe(0);
  const { stderr } = await repo
    .write({ 'src/job.ts': 'export async function job(): Promise<void> {}\n' })
    .cli(['--only', 'lint']);
  expect(stderr).toMatch(/src\/use\.ts:2:1 .*no-floating-promises/);
});

test('an unwritable cache is no error', async () => {
  const repo = toolProject();
  await repo.cli(['--only', 'types']);
  const directory = repo.path(
    `.check/.state/${fs.readdirSync(repo.path('.check/.state')).find((name) => name.startsWith('cache-'))}`,
  );
  fs.rmSync(directory, { recursive: true });
  fs.writeFileSync(directory, '');
  repo.remove('.git/checkride-cache').write({ '.git/checkride-cache': '' });
  expect((await repo.cli(['--only', 'types'])).exitCode).toBe(0);
  expect(executed(repo)).toEqual(['types']);
});
