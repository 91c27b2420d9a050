import type { TaskReader } from '../task.ts';

export const READERS: readonly TaskReader[] = [];
