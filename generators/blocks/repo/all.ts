import type { Block } from '../../model.ts';
import { config } from './config.ts';
import { editorconfig } from './editorconfig.ts';
import { gitignore } from './gitignore.ts';
import { license } from './license.ts';
import { links } from './links.ts';
import { mise } from './mise.ts';

/** The blocks that a new project gets in every language. */
export const REPO_BLOCKS: readonly Block[] = [config, editorconfig, gitignore, license, links, mise];
