import type { Pack } from '../adapter.ts';
import { astGrep } from '../ast-grep.ts';
import { audits } from './audit.ts';
import { biomeFormat, biomeLint } from './biome.ts';
import { eslint } from './eslint.ts';
import { fallowDupes, fallowHealth } from './fallow-quality.ts';
import { fallowDead } from './fallow.ts';
import { jest } from './jest.ts';
import { knip } from './knip.ts';
import { libraryBundle } from './library/all.ts';
import { oxlint } from './oxlint.ts';
import { prettier } from './prettier.ts';
import { stryker } from './stryker.ts';
import { testScript } from './test-script.ts';
import { tsc } from './tsc.ts';
import { vitest } from './vitest.ts';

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
    ...libraryBundle,
  ],
};
