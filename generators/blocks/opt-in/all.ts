import { LIBRARY_BLOCKS } from './library.ts';
import { MUTATION_BLOCKS } from './mutation.ts';
import { QUALITY_BLOCKS } from './quality.ts';
import { SECURITY_BLOCKS } from './security.ts';

export const OPT_IN_BLOCKS = [...QUALITY_BLOCKS, ...SECURITY_BLOCKS, ...MUTATION_BLOCKS, ...LIBRARY_BLOCKS];
