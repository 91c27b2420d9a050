import type { Block } from '../model.ts';
import { GO_TOOL_BLOCKS } from './go/tools.ts';
import { rumdl } from './mise/rumdl.ts';
import { typos } from './mise/typos.ts';
import { OPT_IN_BLOCKS } from './opt-in/all.ts';
import { links } from './repo/links.ts';
import { review } from './repo/review.ts';
import { RUST_TOOL_BLOCKS } from './rust/tools.ts';
import { TS_TOOL_BLOCKS } from './ts/all.ts';
import { prettier } from './ts/prettier.ts';

/** What `--add <slot>` can set up. The first block for the slot and the language is taken. */
export const ADDABLE_BLOCKS: readonly Block[] = [
  // TypeScript
  ...TS_TOOL_BLOCKS,
  prettier,

  // Go and Rust
  ...GO_TOOL_BLOCKS,
  ...RUST_TOOL_BLOCKS,

  // opt-in slots
  ...OPT_IN_BLOCKS,

  // any language
  rumdl,
  links,
  typos,
  review,
];
