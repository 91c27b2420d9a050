import { compareText } from '../../../src/lib/text.ts';
import { BASELINE_FILE, RUNTIME_DIR } from '../../../src/model/names.ts';
import type { ToolBlock } from '../../model.ts';
import { pinned } from './versions.ts';

export const CSPELL_CONFIG = 'cspell.json';

/** cspell ships sixty, and loading them all takes most of its time. */
const DICTIONARIES = ['en_us', 'software-terms', 'typescript', 'node', 'npm', 'markdown'];

/** What cspell skips by default, and forgets along with its default dictionaries. */
const NOT_WORDS = [
  'SpellCheckerDisable',
  'SpellCheckerIgnoreInDocSetting',
  'Urls',
  'Email',
  'RsaCert',
  'SshRsa',
  'Base64MultiLine',
  'Base64SingleLine',
  'CommitHash',
  'CommitHashLink',
  'CStyleHexValue',
  'CSSHexValue',
  'SHA',
  'HashStrings',
  'UnicodeRef',
  'UUID',
];

/** The words in names and other text, split as cspell splits them. It checks none under four letters. */
export function wordsIn(texts: readonly string[]): string[] {
  const words = texts.flatMap((text) => text.match(/[\p{L}\p{M}]+(?:['’][\p{L}\p{M}]+)*/gu) ?? []);
  return [...new Set(words.map((word) => word.toLowerCase()))].filter((word) => word.length >= 4).toSorted(compareText);
}

export const cspell: ToolBlock<'cspell'> = {
  tools: ['cspell'],
  slot: 'spell',
  langs: ['ts'],
  provide: () => ({ devDependencies: pinned('cspell'), checks: { spell: 'cspell' }, words: ['checkride', 'licence'] }),
  assemble: ({ words }) => [
    {
      path: CSPELL_CONFIG,
      data: {
        version: '0.2',
        loadDefaultConfiguration: false,
        import: DICTIONARIES.map((name) => `@cspell/dict-${name}/cspell-ext.json`),
        // The list of package names is slow to load, so only package.json gets it.
        languageSettings: [{ languageId: 'typescript', dictionaries: ['!npm'] }],
        files: ['**'],
        useGitignore: true,
        ignorePaths: [
          'node_modules',
          '*.lock',
          '*-lock.{json,yaml}',
          '/{LICENSE,LICENCE}*',
          RUNTIME_DIR,
          BASELINE_FILE,
        ],
        ignoreRegExpList: [...NOT_WORDS, String.raw`/checkride-\S+\.tgz/g`],
        words: wordsIn(words),
      },
    },
  ],
};
