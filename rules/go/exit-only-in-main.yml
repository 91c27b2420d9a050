id: exit-only-in-main
language: go
severity: error
message: Only package main ends the process. Return an error instead.
ignores: ['**/*_test.go']
rule:
  kind: selector_expression
  regex: ^(os\.Exit|log\.Fatal(f|ln)?)$
  not:
    inside:
      kind: source_file
      stopBy: end
      has:
        kind: package_clause
        regex: ^package\s+main$
