id: print-only-in-main
language: rust
severity: error
message: Only a binary's entry point prints. Return the value, or take a writer.
ignores:
  - '**/main.rs'
  - '**/build.rs'
  - '**/src/bin/**'
  - '**/{benches,examples,tests}/**'
rule:
  kind: macro_invocation
  has:
    field: macro
    regex: ^(std::)?(e?print(ln)?|dbg)$
