import type { TaskReader } from '../task.ts';
import { github } from './github/reader.ts';
import { gitlab } from './gitlab/reader.ts';
import { just } from './just/reader.ts';
import { lefthook } from './lefthook.ts';
import { make } from './make/reader.ts';
import { preCommit } from './pre-commit/reader.ts';
import { tox } from './tox/reader.ts';
import { unreadable } from './unreadable.ts';

export const READERS: readonly TaskReader[] = [make, just, tox, preCommit, lefthook, github, gitlab, unreadable];
