import type { Block, Table } from '../../model.ts';
import { fixedTool } from '../mise/tool.ts';
import { GOVULNCHECK, misePin } from '../mise/versions.ts';
import { managerOf } from '../ts/layout.ts';

/** A new advisory turns it red with no edit, so it stays out of the default run and the gate. */
const onRequest = (use: string): Table => ({ use, onRequest: true });

export const SECURITY_BLOCKS: readonly Block[] = [
  {
    slot: 'security',
    langs: ['ts'],
    provide: (inputs) => ({ checks: { security: onRequest(`${managerOf(inputs)}-audit`) } }),
  },
  fixedTool('go', 'security', onRequest('govulncheck'), { mise: misePin(GOVULNCHECK) }),
  fixedTool('rust', 'security', onRequest('cargo-deny'), { mise: misePin('cargo-deny') }),
  fixedTool('terraform', 'security', onRequest('trivy'), { mise: misePin('trivy') }),
];
