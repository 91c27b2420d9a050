id: print-only-in-main
language: go
severity: error
message: Only package main prints. Return the value, or take an io.Writer.
ignores: ['**/*_test.go']
rule:
  kind: selector_expression
  regex: ^fmt\.Print(f|ln)?$
  not:
    inside:
      kind: source_file
      stopBy: end
      has:
        kind: package_clause
        regex: ^package\s+main$
