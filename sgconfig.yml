ruleDirs:
  - .ast-grep
