const LARGE_INPUT_BYTES = 4 * 1024 * 1024;

/**
 * Call it before parsing input of this size. V8 would let the heap grow to several times what a large report needs,
 * so it is told to collect sooner. Small input skips this, since a changed flag voids the compile cache.
 */
export function prepareHeapFor(bytes: number): void {
  if (bytes < LARGE_INPUT_BYTES) return;
  process.getBuiltinModule('node:v8').setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=30');
}
