import type { Pack } from '../adapter.ts';
import { astGrep } from '../ast-grep.ts';
import { deadcode } from './deadcode.ts';
import { goBuild } from './go-build.ts';
import { goTest } from './go-test.ts';
import { gofmt } from './gofmt.ts';
import { golangciLint } from './golangci-lint.ts';
import { govulncheck } from './govulncheck.ts';
import { staticcheck } from './staticcheck.ts';

export const goPack: Pack = {
  name: 'go',
  markers: ['go.mod', 'go.work'],
  extensions: ['.go'],
  adapters: [goBuild, gofmt, golangciLint, staticcheck, astGrep, deadcode, goTest, govulncheck],
};
