id: import-through-index
language: TypeScript
severity: error
message: Import another module through its index.ts, and another package by its name.
note: Every folder is a module. What its index.ts does not export is private to it.
ignores:
  - test/**
  - '*/*/test/**'
utils:
  specifier:
    kind: string
    any:
      - inside:
          field: source
          any:
            - kind: import_statement
            - kind: export_statement
      - inside:
          kind: arguments
          inside:
            kind: call_expression
            has: { field: function, kind: import }
rule:
  matches: specifier
  any:
    # Down into a folder, or into another package's sources.
    - regex: ^.(\.\.?/)+[^./][^/]*/
    - regex: ^.@[^/]+/[^/]+/src/
  not:
    any:
      - regex: ^.(\.\.?/)+[^./][^/]*/index(\.[cm]?[jt]s)?.$
      - regex: ^.(\.\./)+test/(helpers|fixtures)/
      - regex: \.(json|css|svg|png|wasm).$
