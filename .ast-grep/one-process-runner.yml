id: one-process-runner
language: TypeScript
severity: error
message: Start processes with runProcess, which ends their whole tree on a timeout or an interrupt.
files: ['src/**', 'generators/**']
# The probe starts nothing. It watches what a tool starts.
ignores: ['src/lib/process/process.ts', 'src/cache/observe/probe/children.ts']
rule:
  kind: string_fragment
  regex: ^(execa|(node:)?child_process)$
