import fs from 'node:fs';

import type { Project } from '../../test/support/project.ts';

// Each call of an editor leaves the file as no earlier run has seen it, and the same in every one of the places.

/** Replaces `code` with other code that gives the same value, so that every check still passes. */
export function codeEditor(places: Project[], file: string, code: string, rewrite: (edit: number) => string) {
  const original = places[0].read(file);
  if (!original.includes(code)) throw new Error(`${file} does not hold ${code}`);
  let edits = 0;
  return () => {
    const text = original.replace(code, rewrite((edits += 1)));
    for (const place of places) place.write({ [file]: text });
  };
}

const SUBJECTS = ['The parser', 'Each module', 'A careful reader', 'The next release', 'This library'];
const CLAIMS = ['rejects an empty string', 'keeps the largest unit first', 'never rounds a total', 'reports one error'];
const OCCASIONS = ['when the input is short', 'unless you ask otherwise', 'on every platform'];

/** Adds a paragraph. */
export function proseEditor(places: Project[], file: string) {
  let edits = 0;
  return () => {
    edits += 1;
    const sentence = [SUBJECTS, CLAIMS, OCCASIONS].map((phrases) => phrases[edits % phrases.length]).join(' ');
    for (const place of places) fs.appendFileSync(place.path(file), `\n${sentence}.\n`);
  };
}
