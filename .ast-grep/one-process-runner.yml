id: one-process-runner
language: TypeScript
severity: error
message: Start processes with runProcess, which ends their whole tree on a timeout or an interrupt.
files: ['src/**', 'generators/**']
ignores: ['src/lib/process/process.ts']
rule:
  kind: string_fragment
  regex: ^(execa|(node:)?child_process)$
