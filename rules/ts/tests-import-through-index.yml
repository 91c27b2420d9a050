id: tests-import-through-index
language: TypeScript
severity: error
message: A test under test/ imports a module only through its index.ts.
note: A test of a module's private files belongs in that module's __tests__ folder.
files:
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
  regex: ^.[.@].*/src/
  not:
    regex: /src/([^/]+/)?index(\.[cm]?[jt]sx?)?.$
