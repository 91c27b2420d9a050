import type { Generator, GeneratorContext } from './generator.ts';
import { GO_GENERATORS } from './go.ts';
import { rule } from './rule.ts';
import { RUST_GENERATORS } from './rust.ts';
import { TS_GENERATORS } from './ts.ts';

const BY_LANGUAGE = { ts: TS_GENERATORS, go: GO_GENERATORS, rust: RUST_GENERATORS };

export function generatorsFor(context: GeneratorContext): Generator[] {
  return [...BY_LANGUAGE[context.lang], rule].filter((generator) => generator.fits(context));
}
