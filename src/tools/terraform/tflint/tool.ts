import { defineTool } from '../../define-tool.ts';
import { checkUnless } from '../../shared/check-args.ts';
import { CONFIG, tflintAdapter } from './adapter.ts';

export const tflint = defineTool({
  name: 'tflint',
  packs: ['terraform'],
  adapters: [tflintAdapter],
  config: { files: [CONFIG, `**/${CONFIG}`] },
  scripts: { checkArgs: checkUnless(/^(-v|--(init|force|langserver))$/, ['--no-color']) },
  adoption: false,
  guard: {},
  suppressions: {
    comments: { tflint: /^tflint-ignore:\s*([\w\s,]+)/, 'tflint-file': /^tflint-ignore-file:\s*([\w\s,]+)/ },
  },
  staticOnly: false,
  leftovers: false,
  prerequisites: {
    ci: { setUpStep: () => ({ uses: 'terraform-linters/setup-tflint@v4' }), commands: () => ['tflint --init'] },
  },
  init: false,
});
