import type { Pack } from '../adapter.ts';
import { astGrep } from '../repo/ast-grep/adapter.ts';
import { deadcode } from './deadcode/adapter.ts';
import { goBuild } from './go-build/adapter.ts';
import { goTest } from './go-test/adapter.ts';
import { gofmt } from './gofmt/adapter.ts';
import { golangciLint } from './golangci-lint/adapter.ts';
import { govulncheck } from './govulncheck/adapter.ts';
import { staticcheck } from './staticcheck/adapter.ts';

export const goPack: Pack = {
  name: 'go',
  markers: ['go.mod', 'go.work'],
  extensions: ['.go'],
  adapters: [goBuild, gofmt, golangciLint, staticcheck, astGrep, deadcode, goTest, govulncheck],
};
