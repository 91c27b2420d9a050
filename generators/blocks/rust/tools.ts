import { structureRules } from '../mise/ast-grep.ts';
import { fixedToolBlock } from '../mise/tool.ts';
import { MACHETE, misePin } from '../mise/versions.ts';

/** Clippy exits 0 on warnings unless it is given `-D warnings`. */
const CLIPPY = { use: 'clippy', args: ['--workspace', '--all-targets', '--', '-D', 'warnings'] } as const;

export const RUST_TOOL_BLOCKS = [
  fixedToolBlock('rust', 'types', 'cargo-check'),
  fixedToolBlock('rust', 'format', 'rustfmt'),
  fixedToolBlock('rust', 'lint', CLIPPY, { files: [{ path: 'clippy.toml', data: { 'allow-unwrap-in-tests': true } }] }),
  structureRules(
    'rust',
    "Only a binary's entry point prints or exits; other code returns values and errors. Export items by name, never with `*`.",
  ),
  fixedToolBlock('rust', 'dead', 'cargo-machete', { mise: misePin(MACHETE) }),
  fixedToolBlock('rust', 'test', 'cargo-test'),
];
