// This file runs on any Node, so it keeps to old syntax and imports nothing.

/** Says so and sets exit code 2 when this Node is too old for the rest of the program. */
export function isNodeSupported(program: string): boolean {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 18)) return true;
  process.stderr.write(
    `${program}: needs Node 22.18 or later, but ${process.execPath} is ${process.version}. Put a newer Node first on PATH.\n`,
  );
  process.exitCode = 2;
  return false;
}
