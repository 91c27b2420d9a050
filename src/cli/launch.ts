// This file runs on any Node, so it keeps to old syntax and loads the rest only after its check.
import manifest from '../../package.json' with { type: 'json' };

/** Starts a program, unless this Node is too old for it or only the version is wanted. */
export function launch(program: string, load: () => Promise<void>): void {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 22 || (major === 22 && minor < 18)) {
    process.stderr.write(
      `${program}: needs Node 22.18 or later, but ${process.execPath} is ${process.version}. Put a newer Node first on PATH.\n`,
    );
    process.exitCode = 2;
  } else if (process.argv[2] === '--version') process.getBuiltinModule('node:fs').writeSync(1, `${manifest.version}\n`);
  else {
    process.getBuiltinModule('node:module').enableCompileCache();
    void load();
  }
}
