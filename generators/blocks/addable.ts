import type { ToolWithBlock } from '../../src/tools/registry.ts';
import type { ToolBlock } from '../model.ts';
import { GO_TOOL_BLOCKS } from './go/tools.ts';
import { rumdl } from './mise/rumdl.ts';
import { typos } from './mise/typos.ts';
import { OPT_IN_BLOCKS } from './opt-in/all.ts';
import { links } from './repo/links.ts';
import { review } from './repo/review.ts';
import { RUST_TOOL_BLOCKS } from './rust/tools.ts';
import { TS_TOOL_BLOCKS } from './ts/all.ts';
import { prettier } from './ts/prettier.ts';

const BLOCKS = [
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

/** A tool whose definition says `init: true` and that no block above sets up. */
type ToolWithoutBlock = Exclude<ToolWithBlock, (typeof BLOCKS)[number]['tools'][number]>;

/**
 * What `--add <slot>` can set up. The first block for the slot and the language is taken.
 * While a tool lacks its block, this does not compile, and the error names the tool.
 */
export const ADDABLE_BLOCKS: readonly ToolBlock[] & Record<ToolWithoutBlock, 'needs a block'> = BLOCKS;
