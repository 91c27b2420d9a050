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

function withoutPackageJson(draft: Draft): string {
  const mise = draft.read('mise.toml') ?? draft.read('.mise.toml') ?? '';
  // A team's own package, from --runtime, may have any name. Its pin sets this option.
  if (/checkride|allow_low_downloads/.test(mise)) return 'mise exec -- checkride';
  const launcher = `${RUNTIME_DIR}/bin/checkride`;
  return draft.has(launcher) ? launcher : 'checkride';
}

/** The `check` script when that is checkride; a script that runs something else is not the definition of done. */
export function cliInvocationOf(draft: Draft, manager: PackageManager | undefined): CliInvocation {
  const manifest = draft.read('package.json');
  if (manifest === undefined) return { check: withoutPackageJson(draft), cli: withoutPackageJson(draft) };
  const using = manager ?? 'npm';
  const script = stringAt(parseJsonc(manifest, 'package.json'), 'scripts', 'check')?.trim() ?? '';
  const alias = scriptCommand(using, 'check');
  if (script === 'checkride') return { check: alias, cli: using === 'npm' ? `${alias} --` : alias };
  const binary = INSTALLED_BINARY[using];
  return { check: /^checkride( --(strict|digest|all))+$/.test(script) ? alias : binary, cli: binary };
}
