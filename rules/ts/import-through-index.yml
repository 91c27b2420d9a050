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
      - regex: ^.(\.\.?/)+[^./][^/]*/index(\.[cm]?[jt]sx?)?.$
      - regex: ^.(\.\./)+test/(helpers|fixtures)/
      # Data, styles and assets.
      - regex: \.(json|wasm|css|s[ac]ss|less|svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|mp[34]|webm|wav|pdf|txt|md).$
      - regex: \?(raw|url|inline|worker)\b
