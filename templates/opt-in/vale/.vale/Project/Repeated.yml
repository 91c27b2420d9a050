extends: repetition
message: "'%s' is repeated."
level: error
alpha: true
tokens:
  - '[^\s]+'
