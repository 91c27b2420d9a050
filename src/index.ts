export type { CommandFailure, CommandResult } from './commands/invoke.ts';
export type { Finding } from './core/finding.ts';
export type { IoOptions } from './core/io.ts';
export type { FileReport } from './report/creation.ts';

// checking

// setting up
export { type InitOptions, type InitResult, runInit } from './commands/init.ts';

// baseline

// targets

// agents

// CI

// growing

// prosecheck
