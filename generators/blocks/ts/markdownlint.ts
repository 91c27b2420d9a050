import { parseYaml } from '../../../src/lib/formats/yaml.ts';
import type { ToolBlock } from '../../model.ts';
import { serialize } from '../../serialize.ts';
import { factsOf } from './frameworks.ts';
import { pinned } from './versions.ts';

/** The config is YAML, because formatters disagree on trailing commas in JSONC. */
const MARKDOWNLINT_CONFIG = '.markdownlint-cli2.yaml';

const data = {
  globs: ['**/*.md'],
  ignores: ['**/node_modules', '{LICENSE,LICENCE}*'],
  gitignore: true,
  config: { default: true, 'line-length': false, 'no-duplicate-heading': { siblings_only: true } },
};

/** The README that a code host writes for a new repository breaks these rules, which are only about blank lines. */
const BLANK_LINE_RULES = ['blanks-around-headings', 'single-trailing-newline'];

export const markdownlint: ToolBlock<'markdownlint-cli2'> = {
  tools: ['markdownlint-cli2'],
  slot: 'docs',
  langs: ['ts'],
  provide: ({ starter }) => ({
    files: [
      { path: MARKDOWNLINT_CONFIG, data: { ...data, config: { ...data.config, ...factsOf(starter)?.markdownlint } } },
    ],
    devDependencies: pinned('markdownlint-cli2'),
    checks: { docs: 'markdownlint-cli2' },
    words: ['markdownlint'],
  }),
  acceptExisting(file, contents, { readme }) {
    if (file !== MARKDOWNLINT_CONFIG || readme === undefined) return undefined;
    const config = Object.fromEntries(BLANK_LINE_RULES.map((rule) => [rule, false]));
    const overrides = [{ filter: [readme], config, combine: 'merge' }];
    return serialize(file, { ...Object(parseYaml(contents, file)), overrides });
  },
};
