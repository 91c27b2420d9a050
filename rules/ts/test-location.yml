id: test-location
language: TypeScript
severity: error
message: Put a unit test in __tests__/ beside its code, and a wider one in test/integration, e2e or contract.
note: Code that only tests use goes in test/helpers or test/fixtures.
ignores:
  - '**/src/**/__tests__/**'
  - test/{integration,e2e,contract,helpers,fixtures}/**
  - '*/*/test/{integration,e2e,contract,helpers,fixtures}/**'
rule:
  kind: import_statement
  has:
    field: source
    regex: ^.(vitest|node:test).$
