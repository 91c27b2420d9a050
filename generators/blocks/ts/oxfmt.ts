import { parseJsonc } from '../../../src/lib/formats/json.ts';
import { stringsIn } from '../../../src/lib/unknown.ts';
import type { Inputs, Table, ToolBlock } from '../../model.ts';
import { LINE_WIDTH, serialize } from '../../serialize.ts';
import { factsOf } from './frameworks.ts';
import { NOT_FORMATTED } from './prettier.ts';
import { pinned } from './versions.ts';

const OXFMT_CONFIG = '.oxfmtrc.json';

/** Agents and editors rewrite their settings in a style of their own. */
const SETTINGS_DIRECTORIES = ['.claude/', '.codex/', '.cursor/', '.gemini/', '.idea/', '.vscode/'];

const configOf = ({ starter }: Inputs): Table => ({
  $schema: './node_modules/oxfmt/configuration_schema.json',
  ...(factsOf(starter)?.style ?? { singleQuote: true, printWidth: LINE_WIDTH }),
  // A package manager puts a new key at the end, which must not turn the check red.
  sortPackageJson: false,
  ignorePatterns: [...NOT_FORMATTED, ...SETTINGS_DIRECTORIES],
});

export const oxfmt: ToolBlock<'oxfmt'> = {
  tools: ['oxfmt'],
  slot: 'format',
  langs: ['ts'],
  isNewInEdition: true,
  provide: (inputs) => ({
    files: [{ path: OXFMT_CONFIG, data: configOf(inputs) }],
    devDependencies: pinned('oxfmt'),
    checks: { format: 'oxfmt' },
    words: ['oxfmt'],
  }),
  acceptExisting(file, contents, { keptFiles }) {
    if (file !== OXFMT_CONFIG || keptFiles.length === 0) return undefined;
    const config = Object(parseJsonc(contents, file));
    const ignorePatterns = [...stringsIn(config.ignorePatterns), ...keptFiles.map((name) => `/${name}`)];
    return serialize(file, { ...config, ignorePatterns });
  },
};
