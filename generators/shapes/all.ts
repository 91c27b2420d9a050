import type { Shape } from '../model.ts';
import { MISE_SHAPES } from './mise.ts';
import { TS_SHAPES } from './ts.ts';

/** A language's first shape is its default. */
export const SHAPES: readonly Shape[] = [...TS_SHAPES, ...MISE_SHAPES];
