id: named-exports
language: TypeScript
severity: error
message: Export by name, so that each thing has one name and a module's surface can be read.
ignores:
  - '**/*.config.*'
  - '**/*.d.ts'
rule:
  any:
    - kind: export_statement
      regex: ^export\s+(default\b|=|(type\s+)?\*\s*from\b)
    - kind: export_specifier
      regex: (^|\sas\s+)default$
