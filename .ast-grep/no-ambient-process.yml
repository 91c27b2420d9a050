id: no-ambient-process
language: TypeScript
severity: error
message: Take this from Io, so that the library and the tests can set it.
files: ['src/**', 'generators/**']
ignores: ['src/cli/**', 'src/commands/invoke.ts']
rule:
  any:
    - pattern: process.env
    - pattern: process.cwd()
    - pattern: process.exit($$$)
    - pattern: process.stdout
    - pattern: process.stderr
