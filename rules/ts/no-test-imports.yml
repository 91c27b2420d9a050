id: no-test-imports
language: TypeScript
severity: error
message: Only a test may import a test file. Move what both need into a file of its own.
ignores:
  - '**/*.{test,spec}.*'
  - '**/{__tests__,test,tests,e2e}/**'
rule:
  kind: import_statement
  has:
    field: source
    regex: /__tests__/|\.(test|spec)(\.[cm]?[jt]sx?)?.$
