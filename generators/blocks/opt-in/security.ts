import type { Language } from '../../../src/core/slots.ts';
import type { Block } from '../../model.ts';
import { managerOf } from '../ts/layout.ts';

export const SECURITY_VERSIONS = { govulncheck: '1.10.0', 'cargo-deny': '0.19.0', trivy: '0.70.0' };

/** A new advisory turns it red with no edit, so it stays out of the default run and the gate. */
const onRequest = (use: string): Record<string, unknown> => ({ security: { use, onRequest: true } });

function pinnedScanner(lang: Language, name: keyof typeof SECURITY_VERSIONS, miseName: string = name): Block {
  return {
    slot: 'security',
    langs: [lang],
    provide: () => ({ mise: { tools: { [miseName]: SECURITY_VERSIONS[name] } }, checks: onRequest(name) }),
  };
}

export const SECURITY_BLOCKS: readonly Block[] = [
  { slot: 'security', langs: ['ts'], provide: (inputs) => ({ checks: onRequest(`${managerOf(inputs)}-audit`) }) },
  pinnedScanner('go', 'govulncheck', 'go:golang.org/x/vuln/cmd/govulncheck'),
  pinnedScanner('rust', 'cargo-deny'),
  pinnedScanner('terraform', 'trivy'),
];
