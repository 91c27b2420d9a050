/** Paths that checkride owns, from the project root. */
export const CONFIG_FILE = 'checkride.config.json';
export const BASELINE_FILE = 'checkride.baseline.json';
export const OUT_DIR = '.check';
export const RUNTIME_DIR = '.checkride';
export const MANIFEST_FILE: string = `${RUNTIME_DIR}/manifest.json`;

/** Survives between runs, inside the output directory: the cache, the lock and hook state. */
export const STATE_DIR = '.state';
