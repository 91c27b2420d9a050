id: test-name
language: TypeScript
severity: error
message: The test runner never finds this test. Name its file as in format.test.ts.
ignores:
  - '**/*.{test,spec}.{ts,tsx,mts,cts,js,jsx,mjs,cjs}'
rule:
  kind: expression_statement
  regex: ^(it|test|describe|suite)(\.\w+)*\s*[(`]
  inside:
    kind: program
