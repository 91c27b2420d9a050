id: no-test-imports
valid:
  - import { latest } from './latest.ts';
invalid:
  - import { user } from './__tests__/users.ts';
  - import { user } from './users.test';
