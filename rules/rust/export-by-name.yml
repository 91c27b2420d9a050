id: export-by-name
language: rust
severity: error
message: A glob hides what a module offers. Name each item that it exports.
rule:
  kind: use_declaration
  all:
    - has: { kind: visibility_modifier }
    - has: { kind: use_wildcard, stopBy: end }
