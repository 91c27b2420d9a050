import { isBuiltin } from 'node:module';
import path from 'node:path';

import { isFile, readText } from '../../../lib/fs/files.ts';
import { isInside } from '../../../lib/fs/paths.ts';
import { splitArgs } from '../../../lib/process/operands.ts';
import type { RunContext } from '../../adapter.ts';

const SOURCE = /\.[cm]?[jt]sx?$/;
/** Matches the sources that Jest loads by their name, though nothing imports them. */
const LOADED_BY_NAME = /(^|\/)(__mocks__\/|\.|[^/]*\.config\.|jest[.-])/;
const SWITCHES = /^(-i|--no-.*|--(coverage|collectCoverage|verbose|silent|runInBand|forceExit|detect\w+|bail))$/;
const SPECIFIER = /(?:from|import|require\w*|mock)\s*\(?\s*['"`]([^'"`]+)/g;

/** The project's own files that the resolved config names: set-up files, transforms, environments, mapped modules. */
function harnessFiles(shownConfig: string, cwd: string): string[] {
  const paths = [...shownConfig.matchAll(/"(\/[^"]+)"/g)].map(([, file = '']) => file);
  return paths.filter((file) => isInside(cwd, file) && !file.includes('/node_modules/') && isFile(file));
}

function importsProjectCode(file: string, { packageJson }: RunContext): boolean {
  const packages = Object.keys(packageJson?.dependencies ?? {});
  return [...(readText(file) ?? '').matchAll(SPECIFIER)].some(
    ([, specifier = '']) => !isBuiltin(specifier) && !packages.some((name) => `${specifier}/`.startsWith(`${name}/`)),
  );
}

/** Jest follows only imports from a test, so any change that may reach a test in another way runs them all. */
export async function affectedJestTests(
  changed: readonly string[],
  context: RunContext,
): Promise<readonly string[] | 'none' | undefined> {
  if (changed.length === 0) return 'none';
  const { args, cwd } = context;
  const files = changed.map((file) => path.join(cwd, file));
  const isImported = changed.every((file) => SOURCE.test(file) && !LOADED_BY_NAME.test(file)) && files.every(isFile);
  if (!isImported || splitArgs(args, SWITCHES).operands.length > 0) return undefined;

  const shown = await context.capture([...args, '--showConfig']);
  const harness = harnessFiles(shown.stdout, cwd);
  if (shown.exitCode !== 0 || harness.some((file) => files.includes(file) || importsProjectCode(file, context))) {
    return undefined;
  }
  // A part of the suite cannot meet a coverage threshold.
  const flags = args.filter((arg) => !/^--(coverage|collectCoverage)(=|$)/.test(arg));
  return [...flags, '--coverage=false', '--passWithNoTests', '--findRelatedTests', ...files];
}
