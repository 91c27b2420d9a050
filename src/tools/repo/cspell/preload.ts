// cspell spends most of a short run on parsing the same dictionaries again. A script that Node loads before it keeps
// them in cspell's own binary format. cspell still reads every file itself, and what is stored is keyed by what it read.
import path from 'node:path';

import { readText, writeAtomic } from '../../../lib/fs/files.ts';
import type { RunContext } from '../../adapter.ts';

/** The edits below were checked against the source of these versions. Any other starts as it is. */
const KNOWN_VERSIONS = new Set(['10.7.0']);

/** Another script may register Node's older kind of module hook, and Node 22 crashes when both kinds are in use. */
const LOADS_SCRIPT = /(^|[\s"])(-r|--(require|import|(experimental[-_])?loader))\b/;

const STORE = "globalThis[Symbol.for('checkride.cspell')]";
const REQUIRE = "process.getBuiltinModule('node:module').createRequire(import.meta.url)";

/** A shorter list, such as the words of one file's directives, is quicker to parse than to store. */
const LONG_LIST = 100;

const YAML_NAMES =
  'Document as YamlDocument, isAlias, isMap, isNode, isPair, isScalar, isSeq, parseDocument, Scalar, stringify, visit as yamlWalkAst, YAMLMap, YAMLSeq';

/** What to replace in each module as it loads. A module that lacks one of its texts is left as it is. */
const EDITS: Readonly<Record<string, readonly (readonly [from: string, to: string])[]>> = {
  // It reads the configs of its sixty dictionaries ahead of need, even for a project that turns them off.
  // All its modules are loaded by this point, so the hook is taken out before any code of a config runs.
  'cspell-lib/dist/lib/Settings/DefaultSettings.js': [
    ['this.getDefaultSettingsAsync().catch(() => undefined);', `${STORE}.unhook();`],
  ],
  'cspell-dictionary/dist/SpellingDictionary/SpellingDictionaryFromTrie.js': [
    [
      'const trie = decodeTrie(data);\n    const d = new SpellingDictionaryFromTrie(trie, name, options, source);',
      `const create = (trie, size) => new SpellingDictionaryFromTrie(trie, name, options, source, size);
      const d = ${STORE}.dictionary(name, data, () => decodeTrie(data), decodeTrie, create);`,
    ],
  ],
  'cspell-dictionary/dist/SpellingDictionary/createSpellingDictionary.js': [
    ['import { buildITrieFromWords,', 'import { buildITrieFromWords, decodeTrie,'],
    [
      'const words = parseDictionaryLines(wordList, parseOptions);\n    const trie = buildITrieFromWords(words);',
      `const lines = typeof wordList === 'string' ? [wordList] : [...wordList];
      const parse = () => buildITrieFromWords(parseDictionaryLines(lines, parseOptions));`,
    ],
    [
      'const d = new SpellingDictionaryFromTrie(trie, name, opts, source);',
      `const create = (trie, size) => new SpellingDictionaryFromTrie(trie, name, opts, source, size);
      const d = lines.length < ${LONG_LIST}
        ? create(parse())
        : ${STORE}.dictionary(name, JSON.stringify([lines, parseOptions]), parse, decodeTrie, create);`,
    ],
  ],
  // Its list of common misspellings is large, and is looked at only for a word that is already reported.
  'cspell-dictionary/dist/SpellingDictionary/SuggestDictionary.js': [
    [
      'const def = processEntriesToTyposDef(entries);',
      `if (entries.length >= ${LONG_LIST} && Array.isArray(entries) && entries.every((entry) => typeof entry === 'string')) {
        const { size, load } = ${STORE}.corrections(name, entries, () => processEntriesToTyposDef(entries));
        let whole;
        const lazy = (field) => ({ get: () => (whole ??= new SuggestDictionaryImpl(name, source, load()))[field] });
        return Object.defineProperties(new SuggestDictionaryImpl(name, source, {}), {
          size: { value: size },
          typosDef: { get: load },
          suggestions: lazy('suggestions'),
          suggestionsLower: lazy('suggestionsLower'),
        });
      }
      const def = processEntriesToTyposDef(entries);`,
    ],
  ],
  // `lint` never edits a config, so it needs only the settings of one in YAML.
  'cspell-config-lib/dist/CSpellConfigFile/CSpellConfigFileYaml.js': [
    [
      `import { ${YAML_NAMES}, } from 'yaml';`,
      `let ${YAML_NAMES.replaceAll(/\w+ as /g, '')};
      const loadYaml = () => ({ ${YAML_NAMES.replaceAll(' as ', ': ')} } = ${REQUIRE}('yaml'));`,
    ],
    ['import { MutableCSpellConfigFile }', 'import { ImplCSpellConfigFile, MutableCSpellConfigFile }'],
    ['const yamlDoc = new YamlDocument(settings);', 'loadYaml(); const yamlDoc = new YamlDocument(settings);'],
    [
      'export function parseCSpellConfigFileYaml(file) {',
      `export function parseCSpellConfigFileYaml(file) {
        const settings = ${STORE}.yaml(file, ${REQUIRE}.resolve('yaml'), () => parseYaml(file).settings);
        return new ImplCSpellConfigFile(file.url, settings);
      }
      function parseYaml(file) {
        loadYaml();`,
    ],
  ],
  // It calls one of semver's fifty modules.
  'cspell/dist/esm/app.js': [
    ['import { satisfies } from "semver";', 'import satisfies from "semver/functions/satisfies.js";'],
  ],
};

const SCRIPT = String.raw`const { createHash } = require('node:crypto');
const fs = require('node:fs');
const { registerHooks } = require('node:module');
const path = require('node:path');
const v8 = require('node:v8');
const { isMainThread } = require('node:worker_threads');

const EDITS = new Map(${JSON.stringify(Object.entries(EDITS))});

function digestOf(parts) {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(Buffer.byteLength(part) + ':').update(part);
  return hash.digest('hex');
}

const runtime = digestOf([fs.readFileSync(__filename), process.version]);
const dictionaryCode = [];

// Each name has one file, so the store does not grow with edits. Its first line vouches for the inputs and the rest.
function remembered(name, inputs, compute) {
  const file = path.join(__dirname, digestOf([name]).slice(0, 16));
  const key = digestOf([runtime, ...inputs]);
  const sealOf = (payload) => Buffer.from(digestOf([key, payload]) + '\n');
  try {
    const stored = fs.readFileSync(file);
    const payload = stored.subarray(stored.indexOf('\n') + 1);
    const seal = sealOf(payload);
    if (seal.equals(stored.subarray(0, seal.length))) return v8.deserialize(payload);
  } catch {}
  const value = compute();
  try {
    const payload = v8.serialize(value);
    fs.writeFileSync(file, Buffer.concat([sealOf(payload), payload]));
  } catch {}
  return value;
}

// cspell's size of a dictionary is the number of its paths of up to five characters. This counts the same on the bytes,
// ten times as fast. For a form that it does not know it gives NaN, and cspell then counts.
function sizeOf(nodes, at = 0, length = 0, bytesLeft = 0) {
  const hasPrefix = nodes[at] >>> 9 !== 0;
  let size = hasPrefix ? NaN : 0;
  for (let entry = at + 1; entry <= at + (nodes[at] & 255); entry += 1) {
    const byte = nodes[entry] & 255;
    if (byte === 0) return NaN;
    const left = bytesLeft > 0 ? bytesLeft - 1 : (byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0);
    const reached = bytesLeft > 0 ? length : length + (byte >= 0xf0 ? 2 : 1);
    if (left === 0) size += 1;
    if (left > 0 || reached < 5) size += sizeOf(nodes, nodes[entry] >>> 8, reached, left);
  }
  return size;
}

${STORE} = {
  unhook: () => hooks.deregister(),
  // cspell orders dictionaries by a size that it walks each one to find, so that is stored too.
  dictionary(name, input, parse, decode, create) {
    let parsed;
    const stored = remembered('dictionary ' + name, [...dictionaryCode.toSorted(), input], () => {
      const trie = parse();
      // The older formats are parsed into another structure, which the binary format would not bring back.
      const isBinary = trie.data.constructor.name === 'TrieBlob';
      parsed = create(trie, isBinary ? sizeOf(trie.data.nodes) : undefined);
      return isBinary ? { bytes: trie.data.encodeToBTrie(), size: parsed.size } : undefined;
    });
    // The copy aligns the bytes, which cspell reads four at a time.
    return parsed ?? (stored ? create(decode(new Uint8Array(stored.bytes)), stored.size) : create(parse()));
  },
  corrections(name, entries, parse) {
    let table;
    const { size, json } = remembered('corrections ' + name, [...dictionaryCode.toSorted(), JSON.stringify(entries)], () => {
      table = parse();
      return { size: Object.keys(table).length, json: JSON.stringify(table) };
    });
    return { size, load: () => (table ??= Object.setPrototypeOf(JSON.parse(json), null)) };
  },
  yaml({ url, content }, parserFile, parse) {
    const directory = path.dirname(parserFile);
    this.yamlCode ??= digestOf(
      fs
        .readdirSync(directory, { recursive: true })
        .filter((name) => name.endsWith('.js'))
        .toSorted()
        .map((name) => fs.readFileSync(path.join(directory, name))),
    );
    return remembered('config ' + url.href.split('/node_modules/').pop(), [this.yamlCode, content], parse);
  },
};

// Any thread or process that a config starts loads this script too.
const isCspell = isMainThread && /cspell.bin\.mjs$/.test(process.argv[1]);
const hooks = isCspell && registerHooks?.({
  load(url, context, nextLoad) {
    const loaded = nextLoad(url, context);
    const name = url.split('/node_modules/').pop();
    if (/^cspell-(trie-lib|dictionary)\//.test(name)) dictionaryCode.push(digestOf([loaded.source ?? '']));
    const edits = EDITS.get(name);
    if (!edits) return loaded;
    const text = String(loaded.source);
    if (!edits.every(([from]) => text.includes(from))) return loaded;
    return { ...loaded, source: edits.reduce((edited, [from, to]) => edited.replace(from, () => to), text) };
  },
});
`;

/** The variables that make cspell load the script, where that is known to be safe. */
export function preloadVariables(context: RunContext): Record<string, string> {
  const options = context.env['NODE_OPTIONS'] ?? '';
  if (!context.useCache || !KNOWN_VERSIONS.has(context.version ?? '') || LOADS_SCRIPT.test(options)) return {};
  // ESLint reads no `.gitignore`, and would lint a file with a script's extension.
  const file = path.join(context.stateDir, 'preload.txt');
  if (readText(file) !== SCRIPT) writeAtomic(file, SCRIPT);
  return { NODE_OPTIONS: `${options} --require ${JSON.stringify(file)}`.trim() };
}
