import { astGrep } from './ast-grep.ts';
import { cspell } from './cspell.ts';
import { fallow } from './fallow.ts';
import { markdownlint } from './markdownlint.ts';
import { oxlint } from './oxlint.ts';
import { typescript } from './typescript.ts';
import { vitest } from './vitest.ts';

/** The default tool of each default slot. */
export const TS_TOOL_BLOCKS = [typescript, oxlint, astGrep, fallow, vitest, markdownlint, cspell];
