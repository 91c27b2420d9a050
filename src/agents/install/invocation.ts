import { parseJsonc } from '../../lib/formats/json.ts';
import { stringAt } from '../../lib/unknown.ts';
import { RUNTIME_DIR } from '../../model/names.ts';
import type { PackageManager } from '../../model/slots.ts';
import type { Draft } from '../../project/draft.ts';
import { scriptCommand } from '../../toolchain/package-manager.ts';

/** How people in one repository type the command. */
export interface CliInvocation {
  /** Runs the checks, such as `npm run check`. */
  readonly check: string;
  /** Takes flags and subcommands, such as `npm run check --`. */
  readonly cli: string;
}

/** None of these falls back to a registry, as `npx` and `bunx` would. */
export const INSTALLED_BINARY: Readonly<Record<PackageManager, string>> = {
  pnpm: 'pnpm exec checkride',
  npm: 'node_modules/.bin/checkride',
  yarn: 'yarn run checkride',
  bun: 'bun run checkride',
};

/** Starts the vendored runtime in a repository with no `package.json`. */
export const LAUNCHER: string = `${RUNTIME_DIR}/bin/checkride`;

function commandWithoutPackageJson(draft: Draft): string {
  const mise = draft.read('mise.toml') ?? draft.read('.mise.toml') ?? '';
  // A team's own package, from --runtime, may have any name, so it is recognized by the option that its pin sets.
  if (/checkride|allow_low_downloads/.test(mise)) return 'mise exec -- checkride';
  return draft.has(LAUNCHER) ? LAUNCHER : 'checkride';
}

/** Works out how checkride is run here. It uses the `check` script only when that script runs checkride alone. */
export function cliInvocationOf(draft: Draft, manager: PackageManager | undefined): CliInvocation {
  const manifest = draft.read('package.json');
  if (manifest === undefined) {
    const command = commandWithoutPackageJson(draft);
    return { check: command, cli: command };
  }
  const packageManager = manager ?? 'npm';
  const script = stringAt(parseJsonc(manifest, 'package.json'), 'scripts', 'check')?.trim() ?? '';
  const alias = scriptCommand(packageManager, 'check');
  if (script === 'checkride') return { check: alias, cli: packageManager === 'npm' ? `${alias} --` : alias };
  const binary = INSTALLED_BINARY[packageManager];
  const runsEveryCheck = /^checkride( --(strict|digest|all))+$/.test(script);
  return { check: runsEveryCheck ? alias : binary, cli: binary };
}
