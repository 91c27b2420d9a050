id: exit-only-in-main
language: rust
severity: error
message: Only a binary's entry point ends the process. Return an error instead.
ignores:
  - '**/main.rs'
  - '**/build.rs'
  - '**/src/bin/**'
  - '**/{benches,examples,tests}/**'
rule:
  kind: scoped_identifier
  regex: (^|::)process::(exit|abort)$
