import { test } from 'vitest';

import { initialized } from '../../support/aged-project.ts';
import { expectGreen, expectRed } from '../../support/verdict.ts';

async function withSpeller() {
  const place = await initialized();
  const dictionaries = place.json('cspell.json').import.map((file: string) => file.replace(/\/[^/]+$/, ''));
  return place.link(['cspell', ...dictionaries]).write({ 'pnpm-lock.yaml': "lockfileVersion: '9.0'\n" });
}

test("a new project's spelling check skips URLs, hashes and a disabled line, and nothing else", async () => {
  const place = await withSpeller();
  const notes =
    'See <https://qwzrtyx.example/qwzrtyx>, a@qwzrtyx.example and 1fcdbfa9.\n\nA qwzrtyx <!-- cspell:disable-line -->\n';
  await expectGreen(place.write({ 'notes.md': notes }), 'spell');
  await expectRed(place.write({ 'notes.md': `${notes}\nA qwzrtyx\n` }), 'spell', 'notes.md:5:3');
});

test('it knows the words of CSS and SVG, and a dependency for as long as the lockfile has it', async () => {
  const place = (await withSpeller()).write({
    'src/log.ts': "import { qwzrtyx } from '@qwzrtyx/node-server';\n",
    'src/page.css': 'a { color: rebeccapurple; font-family: Consolas; width: minmax(1rem, 2rem) }\n',
    'src/logo.svg': '<svg xmlns:xlink="a"><path d="M0 0zm1 1zmlvh"/></svg>\n',
  });
  await expectGreen(place.write({ 'pnpm-lock.yaml': "packages:\n  '@qwzrtyx/node-server@1.0.0': {}\n" }), 'spell');
  await expectRed(place.write({ 'pnpm-lock.yaml': 'packages: {}\n' }), 'spell', 'src/log.ts:1:10');
});
