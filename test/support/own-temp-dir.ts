import { rmSync } from 'node:fs';

import { afterAll } from 'vitest';

import { makeTempDir } from './global-setup.ts';

// Stryker runs a test file thousands of times, so each run clears up after itself.
const directory = makeTempDir();
afterAll(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
