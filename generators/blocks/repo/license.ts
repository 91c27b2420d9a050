import type { Block } from '../../model.ts';

/** The licences whose full text is in the templates. Any other licence gets a notice that names it. */
const TEXTS: ReadonlyMap<string, string> = new Map([
  ...['MIT', 'ISC', 'Apache-2.0', 'UNLICENSED'].map((id) => [id, id] as const),
  ['BSD-2-Clause', 'BSD'],
  ['BSD-3-Clause', 'BSD'],
]);

export const license: Block = {
  provide: ({ license: id, author, name }) => ({
    files: [
      {
        from: `templates/repo/licenses/${TEXTS.get(id) ?? 'other'}.hbs`,
        to: 'LICENSE',
        values: { holder: author ?? `the ${name} authors` },
        starter: true,
      },
    ],
    words: [id, author ?? ''],
  }),
};
