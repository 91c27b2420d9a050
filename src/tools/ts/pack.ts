import type { Pack } from '../adapter.ts';
import { astGrep } from '../repo/ast-grep/adapter.ts';
import { attw } from './attw/adapter.ts';
import { biomeFormat, biomeLint } from './biome/adapter.ts';
import { buildScript } from './build/adapter.ts';
import { eslint } from './eslint/adapter.ts';
import { fallowDead } from './fallow/adapter.ts';
import { fallowDupes, fallowHealth } from './fallow/quality.ts';
import { jest } from './jest/adapter.ts';
import { knip } from './knip/adapter.ts';
import { oxlint } from './oxlint/adapter.ts';
import { packContents } from './pack-contents/adapter.ts';
import { prettier } from './prettier/adapter.ts';
import { publint } from './publint/adapter.ts';
import { testScript } from './script/adapter.ts';
import { audits } from './shared/audit.ts';
import { smoke } from './smoke/adapter.ts';
import { snippets, snippetsDist } from './snippets/adapter.ts';
import { stryker } from './stryker/adapter.ts';
import { tsc } from './tsc/adapter.ts';
import { vitest } from './vitest/adapter.ts';

export const tsPack: Pack = {
  name: 'ts',
  markers: ['package.json', 'pnpm-workspace.yaml', 'tsconfig.json'],
  extensions: ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  adapters: [
    tsc,
    prettier,
    biomeFormat,
    oxlint,
    biomeLint,
    eslint,
    astGrep,
    fallowDead,
    knip,
    vitest,
    jest,
    testScript,
    fallowDupes,
    fallowHealth,
    ...audits,
    stryker,
    buildScript,
    publint,
    attw,
    packContents,
    smoke,
    snippets,
    snippetsDist,
  ],
};
