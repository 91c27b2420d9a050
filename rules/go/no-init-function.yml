id: no-init-function
language: go
severity: error
message: An init function runs on import, out of sight. Set things up in a function that main calls.
rule:
  kind: function_declaration
  has:
    field: name
    regex: ^init$
