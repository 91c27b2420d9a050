import { defineTool } from '../../define-tool.ts';
import { trivyAdapter } from './adapter.ts';

export const trivy = defineTool({
  name: 'trivy',
  packs: ['terraform'],
  adapters: [trivyAdapter],
  config: { files: ['trivy.yaml', '.trivyignore'], ignoreFiles: ['.trivyignore.yaml'] },
  scripts: false,
  adoption: false,
  guard: {},
  suppressions: { comments: { trivy: /^(?:trivy|tfsec):ignore:(\S+)/ } },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
