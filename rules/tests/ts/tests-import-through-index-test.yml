id: tests-import-through-index
valid:
  - import { user } from '../../src/index.ts';
  - import { user } from '../../src/users/index.ts';
  - import { helper } from '../helpers/helper.ts';
invalid:
  - import { store } from '../../src/users/store.ts';
  - import { store } from '../../libs/users/src/store.ts';
