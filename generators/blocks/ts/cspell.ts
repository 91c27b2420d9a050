import { setJson } from '../../../src/lib/formats/json-edit.ts';
import { parseJsonc } from '../../../src/lib/formats/json.ts';
import { stringsIn, valueAt } from '../../../src/lib/unknown.ts';
import { BASELINE_FILE, RUNTIME_DIR } from '../../../src/model/names.ts';
import type { PackageManager } from '../../../src/model/slots.ts';
import type { Inputs, Table, ToolBlock } from '../../model.ts';
import { serialize } from '../../serialize.ts';
import { wordsIn } from '../../words.ts';
import { factsOf } from './frameworks.ts';
import { isAdopted, managerOf } from './layout.ts';
import { pinned } from './versions.ts';

const CSPELL_CONFIG = 'cspell.json';

/** cspell ships sixty dictionaries, and loading them all would take most of its run time. */
const DICTIONARIES = [
  'en_us software-terms typescript node npm markdown companies filetypes public-licenses fullstack aws',
  'html html-symbol-entities css fonts svelte vue shell sql docker git',
].flatMap((line) => line.split(' '));

const DEFAULT_DICTIONARIES = ['companies', 'filetypes', 'public-licenses'];

/** What cspell's default config gives each type of file, beyond what the dictionaries ask for themselves. */
const LANGUAGE_SETTINGS = [
  {
    languageId: 'javascript,javascriptreact,typescript,typescriptreact,html,json,jsonc',
    dictionaries: ['typescript', 'node', 'npm'],
  },
  {
    languageId: 'javascriptreact,typescriptreact,markdown,html,css,scss',
    dictionaries: ['html', 'html-symbol-entities', 'css', 'fonts', 'npm'],
  },
];

const LOCKFILES: Readonly<Record<PackageManager, string>> = {
  pnpm: 'pnpm-lock.yaml',
  npm: 'package-lock.json',
  yarn: 'yarn.lock',
  bun: 'bun.lock',
};

/** The lockfile names every package of the project and every dependency. An adopted repository may have none. */
function packageNames(inputs: Inputs): Table {
  if (isAdopted(inputs)) return { dictionaries: DEFAULT_DICTIONARIES };
  return {
    dictionaryDefinitions: [{ name: 'packages', path: LOCKFILES[managerOf(inputs)], type: 'C' }],
    dictionaries: [...DEFAULT_DICTIONARIES, 'packages'],
  };
}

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
  provide: ({ starter }) => ({
    devDependencies: pinned('cspell'),
    checks: { spell: 'cspell' },
    words: ['checkride', 'licence', ...(factsOf(starter)?.words ?? [])],
  }),
  assemble: ({ words }, inputs) => [
    {
      path: CSPELL_CONFIG,
      data: {
        version: '0.2',
        loadDefaultConfiguration: false,
        import: DICTIONARIES.map((name) => `@cspell/dict-${name}/cspell-ext.json`),
        ...packageNames(inputs),
        languageSettings: LANGUAGE_SETTINGS,
        files: ['**'],
        useGitignore: true,
        ignorePaths: [
          'node_modules',
          '*.lock',
          '*.svg',
          // cspell cannot open a file whose name is not UTF-8, and gets this character in its place.
          '*\uFFFD*',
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
