import { structureRules } from '../mise/ast-grep.ts';
import { fixedTool } from '../mise/tool.ts';
import { DEADCODE, misePin } from '../mise/versions.ts';

const GOLANGCI_CONFIG = {
  version: '2',
  linters: {
    default: 'standard',
    enable: ['errorlint', 'gocritic', 'gocyclo', 'nilerr', 'nolintlint', 'revive', 'unconvert', 'unparam'],
    settings: {
      gocyclo: { 'min-complexity': 15 },
      nolintlint: { 'require-explanation': true, 'require-specific': true },
    },
  },
};

export const GO_TOOL_BLOCKS = [
  fixedTool('go', 'types', 'go-build'),
  fixedTool('go', 'format', 'gofmt'),
  fixedTool('go', 'lint', 'golangci-lint', {
    files: [{ path: '.golangci.yml', data: GOLANGCI_CONFIG }],
    mise: misePin('golangci-lint'),
  }),
  structureRules(
    'go',
    'Only package `main` prints or exits; other packages return values and errors. Write no `init` function.',
  ),
  fixedTool('go', 'dead', 'deadcode', { mise: misePin(DEADCODE) }),
  fixedTool('go', 'test', 'go-test'),
];
