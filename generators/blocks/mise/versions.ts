import type { Table } from '../../model.ts';

export const DEADCODE = 'go:golang.org/x/tools/cmd/deadcode';
export const GOVULNCHECK = 'go:golang.org/x/vuln/cmd/govulncheck';
export const MUTANTS = 'cargo:cargo-mutants';
export const MACHETE = 'cargo:cargo-machete';

/** The exact version of each tool that a generated `mise.toml` pins, by its name in mise. */
export const MISE_VERSIONS = {
  go: '1.26.3',
  'golangci-lint': '2.12.2',
  [DEADCODE]: '0.50.0',
  rust: '1.95.0',
  [MACHETE]: '0.9.1',
  'ast-grep': '0.51.3',
  rumdl: '0.2.75',
  typos: '1.47.0',
  [GOVULNCHECK]: '1.10.0',
  [MUTANTS]: '27.1.0',
  'cargo-deny': '0.19.0',
  trivy: '0.70.0',
  vale: '3.13.1',
} as const;

/** The part of `mise.toml` that pins one tool. */
export function misePin(name: keyof typeof MISE_VERSIONS): Table {
  return { tools: { [name]: MISE_VERSIONS[name] } };
}
