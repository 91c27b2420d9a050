# ast-grep tries these as if they were in a file that the rule does not ignore.
id: test-location
valid:
  - import { defineConfig } from 'vitest/config';
invalid:
  - import { it } from 'vitest';
  - import { test } from 'node:test';
