import { test } from 'vitest';

import { initialized } from '../../support/aged-project.ts';
import { expectGreen, expectRed } from '../../support/verdict.ts';

test("a new project's spelling check skips URLs, hashes and a disabled line, and nothing else", async () => {
  const place = await initialized();
  const dictionaries = place.json('cspell.json').import.map((file: string) => file.replace(/\/[^/]+$/, ''));
  const notes =
    'See <https://qwzrtyx.example/qwzrtyx>, a@qwzrtyx.example and 1fcdbfa9.\n\nA qwzrtyx <!-- cspell:disable-line -->\n';
  await expectGreen(place.link(['cspell', ...dictionaries]).write({ 'notes.md': notes }), 'spell');
  await expectRed(place.write({ 'notes.md': `${notes}\nA qwzrtyx\n` }), 'spell', 'notes.md:5:3');
});
