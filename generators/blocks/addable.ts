import type { Block } from '../model.ts';
import { links } from './repo/links.ts';

/** What `--add <slot>` can set up. The first block for the slot and the language is taken. */
export const ADDABLE_BLOCKS: readonly Block[] = [
  // TypeScript

  // Go and Rust

  // opt-in slots

  // any language
  links,
];
