import { PACKAGE_MANAGERS } from '../../../src/model/slots.ts';
import type { ToolWithBlock } from '../../../src/tools/registry.ts';
import type { Table, ToolBlock } from '../../model.ts';
import { fixedToolBlock } from '../mise/tool.ts';
import { GOVULNCHECK, misePin } from '../mise/versions.ts';
import { managerOf } from '../ts/layout.ts';

/** A new advisory can fail an audit when no file has changed, so audits stay out of the default run and the gate. */
const onRequest = <Name extends ToolWithBlock>(use: Name): Table & { use: Name } => ({ use, onRequest: true });

export const SECURITY_BLOCKS = [
  {
    tools: PACKAGE_MANAGERS.map((manager) => `${manager}-audit` as const),
    slot: 'security',
    langs: ['ts'],
    provide: (inputs) => ({ checks: { security: onRequest(`${managerOf(inputs)}-audit`) } }),
  } satisfies ToolBlock,
  fixedToolBlock('go', 'security', onRequest('govulncheck'), { mise: misePin(GOVULNCHECK) }),
  fixedToolBlock('rust', 'security', onRequest('cargo-deny'), {
    // An older mise does not have it in its registry.
    mise: { min_version: '2026.9.0', ...misePin('cargo-deny') },
  }),
  fixedToolBlock('terraform', 'security', onRequest('trivy'), { mise: misePin('trivy') }),
];
