id: no-ambient-process
language: TypeScript
severity: error
message: Take this from Io, so that the library and the tests can set it.
files: ['src/**', 'generators/**']
# The probe and Jest's driver run in a tool's process, and watch that.
ignores: ['src/cli/**', 'src/commands/invoke.ts', 'src/cache/observe/probe/**', 'src/tools/ts/jest/*-reads.ts']
rule:
  any:
    - pattern: process.env
    - pattern: process.cwd()
    - pattern: process.exit($$$)
    - pattern: process.stdout
    - pattern: process.stderr
