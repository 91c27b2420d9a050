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
import { oxfmt } from './ts/oxfmt.ts';
import { prettier } from './ts/prettier.ts';

const BLOCKS = [
  // TypeScript
  ...TS_TOOL_BLOCKS,
  prettier,
  oxfmt,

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

/** The tools whose definitions say `init: true`, but that no block above sets up. */
type ToolWithoutBlock = Exclude<ToolWithBlock, (typeof BLOCKS)[number]['tools'][number]>;

/**
 * The blocks that `--add <slot>` chooses from. It takes the first that fits the slot and the language. If a tool has no
 * block, this fails to compile with an error that names the tool.
 */
export const ADDABLE_BLOCKS: readonly ToolBlock[] & Record<ToolWithoutBlock, 'needs a block'> = BLOCKS;
