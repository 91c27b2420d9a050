import type { TaskReader } from '../task.ts';
import { github } from './github/reader.ts';
import { make } from './make/reader.ts';
import { preCommit } from './pre-commit/reader.ts';
import { tox } from './tox/reader.ts';

export const READERS: readonly TaskReader[] = [make, tox, preCommit, github];
