import fs from 'node:fs';

import { expect, test } from 'vitest';

import { type Files, project } from '../../support/project.ts';

const OTHERS: Files = {
  'docs/guide.md':
    '# Guide\n\n## Set up `it`!\n\n## Twice\n\n## Twice\n\n## Café\n\n## Named {#custom}\n\n<a id="Spot"></a>\n\nSetext\n---\n',
  'docs/a b.md': '# A\n',
  'docs/é.png': '',
  'src/index.ts': '',
  'checkride.config.json': { unclaimed: { ignore: ['src'] } },
};

async function brokenIn(markdown: string) {
  const place = project({ ...OTHERS, 'README.md': markdown });
  const { exitCode } = await place.cli();
  const { findings } = place.json('.check/links.json');
  expect(exitCode).toBe(findings.length > 0 ? 1 : 0);
  return findings.map(({ line, column, rule }: Record<string, string>) => `${line}:${column} ${rule}`);
}

test.each([
  '[a](docs/guide.md) [b](./docs) [c](/docs/guide.md) ![d](docs/%C3%A9.png) [e](docs/a%20b.md) [f](<docs/a b.md> "title")',
  '[a](docs/guide.md#set-up-it) [b](docs/guide.md#twice-1) [c](docs/guide.md#caf%C3%A9) [d](docs/guide.md#spot) [e](docs/guide.md#setext)',
  '# Top\n\n[a](#top) [b](#) [c](docs/guide.md?plain=1#L3) [d](src/index.ts#L1-L2) [e](docs/guide.md#custom)',
  '[a](https://example.com/none) [b](mailto:a@example.com) [c](//example.com) <https://example.com> [d](../../issues)',
  '`[a](none.md)`\n\n```md\n[b](none.md)\n```\n\n    [c](none.md)\n\n<!-- [d](none.md) <a href="none.md"> -->',
  '[a][ref] and [REF], grid[row][column], \\[b][escaped] and a note[^1]\n\n[ref]: docs/guide.md\n\n[^1]: none.md',
  '---\nlink: "[a](none.md)"\n---\n\nText',
  '\uFEFF# Title\r\n\r\n[a](#title)\r\n',
])('passes %j', async (markdown) => {
  expect(await brokenIn(markdown)).toEqual([]);
});

test.each([
  ['text\n\nsee [a](none.md)', '3:5 missing-file'],
  ['![a](none.png)', '1:1 missing-file'],
  ['[a](docs/Guide.md)', '1:1 missing-file'],
  ['[a](100%.md)', '1:1 missing-file'],
  ['[a][ref]\n\n[ref]: none.md', '3:1 missing-file'],
  ['<p>\n  <img src="none.png">\n</p>', '2:3 missing-file'],
  ['| a |\n| - |\n| [b](none.md) |', '3:3 missing-file'],
  ['[a](docs/guide.md#twice-2)', '1:1 missing-anchor'],
  ['```\n# Hidden\n```\n[a](#hidden)', '4:1 missing-anchor'],
  ['one\r\nsee [a][none]', '2:5 missing-definition'],
])('fails %j at %s', async (markdown, place) => {
  expect(await brokenIn(markdown)).toEqual([place]);
});

test('leaves out ignored files and those that args exclude, and follows a link to a file', async () => {
  const place = project({
    '.gitignore': 'out\n',
    'out/a.md': '[a](none)',
    'old/a.md': '[a](none)',
    'docs/real.md': '[a](other.md)',
    'docs/other.md': '',
    'checkride.config.json': { checks: { links: { args: ['!old'] } } },
  });
  fs.symlinkSync('docs/real.md', place.path('README.md'));
  expect((await place.cli(['--strict'])).exitCode).toBe(0);
});

test('a cached pass ends when an ignored target goes', async () => {
  const place = project({ '.gitignore': 'out\n', 'out/a.html': '', 'README.md': '[a](out/a.html)' });
  expect((await place.cli()).exitCode).toBe(0);
  expect((await place.remove('out/a.html').cli()).exitCode).toBe(1);
});
