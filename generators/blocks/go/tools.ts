import type { Block } from '../../model.ts';
import { structureRules } from '../mise/ast-grep.ts';
import { fixedToolBlock } from '../mise/tool.ts';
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
  fixedToolBlock('go', 'types', 'go-build'),
  fixedToolBlock('go', 'format', 'gofmt'),
  fixedToolBlock('go', 'lint', 'golangci-lint', {
    files: [{ path: '.golangci.yml', data: GOLANGCI_CONFIG }],
    mise: misePin('golangci-lint'),
  }),
  structureRules(
    'go',
    'Only package `main` prints or exits; other packages return values and errors. Write no `init` function.',
  ),
  fixedToolBlock('go', 'dead', 'deadcode', { mise: misePin(DEADCODE) }),
  fixedToolBlock('go', 'test', 'go-test'),
];

/** `go mod tidy` takes one module at a time, also in a workspace. */
const TIDY = 'go list -m -f "{{.Dir}}" | while read -r module; do go -C "$module" mod tidy -diff || exit; done';

export const tidy: Block = {
  isNewInEdition: true,
  provide: () => ({
    checks: {
      tidy: {
        command: 'sh',
        args: ['-c', `go list -m >/dev/null && ${TIDY}`],
        inputs: ['**/{*.go,go.mod,go.sum,go.work}'],
        description: 'go.mod and go.sum are as "go mod tidy" leaves them',
      },
    },
  }),
};
