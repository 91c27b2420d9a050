import { setJson } from '../../../src/lib/formats/json-edit.ts';
import { parseJsonc } from '../../../src/lib/formats/json.ts';
import { stringsIn, valueAt } from '../../../src/lib/unknown.ts';
import { BASELINE_FILE, RUNTIME_DIR } from '../../../src/model/names.ts';
import type { ToolBlock } from '../../model.ts';
import { serialize } from '../../serialize.ts';
import { wordsIn } from '../../words.ts';
import { pinned } from './versions.ts';

const CSPELL_CONFIG = 'cspell.json';

/** cspell ships sixty dictionaries, and loading them all would take most of its run time. */
const DICTIONARIES = ['en_us', 'software-terms', 'typescript', 'node', 'npm', 'markdown'];

/** cspell skips these patterns by default, but `loadDefaultConfiguration: false` drops that default too. */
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

function withWords(text: string, file: string, names: readonly string[]): string {
  const known = stringsIn(valueAt(parseJsonc(text, file), 'words'));
  const missing = wordsIn(names).filter((word) => !known.includes(word));
  return missing.reduce((edited, word) => setJson(edited, ['words', -1], word, file), text);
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
  acceptExisting(file, contents, { descriptions }) {
    if (file !== CSPELL_CONFIG) return undefined;
    // A template may have written this config, with comments and without any words.
    const config = parseJsonc(contents, file);
    const words = wordsIn([...stringsIn(valueAt(config, 'words')), ...descriptions]);
    return serialize(file, { ...Object(config), words });
  },
  dictionary: { files: [CSPELL_CONFIG, '.cspell.json', 'cspell.jsonc', 'cspell.config.json'], withWords },
};
