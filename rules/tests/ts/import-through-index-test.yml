id: import-through-index
valid:
  - import { own } from './own.ts';
  - import { above } from '../above.ts';
  - import { user } from '../users/index.ts';
  - export { user } from './users/index.ts';
  - import { join } from 'node:path/posix';
  - import { helper } from '../../../test/helpers/helper.ts';
  - import hero from './assets/hero.webp';
  - import query from './queries/users.sql?raw';
  - import { Button } from '../button/index.tsx';
  - const text = '../users/store.ts';
invalid:
  - import { store } from '../users/store.ts';
  - import type { Row } from "./users/store.ts";
  - import { sql } from '../users/store/index.ts';
  - import { user } from '../../users/src/index.ts';
  - import { store } from '@acme/users/src/store.ts';
  - export { store } from './users/store.ts';
  - await import('../users/store.ts');
