import path from 'node:path';

import type { RunContext } from '../../adapter.ts';
import { dependOnLoaded } from '../../shared/loaded-files.ts';
import { listPackages, loadingFlags, type PackageListing } from './listing.ts';
import { patternsIn, REDIRECTS_FILES, withMembers } from './packages.ts';

export function usesC(listing: PackageListing | undefined): boolean {
  return listing?.packages.some((each) => each.usesC) ?? false;
}

/** Go turns cgo on or off by whether it finds the C compiler. */
function toolchainFiles({ settings }: PackageListing, { cwd, env }: RunContext): string[] {
  const [compiler = 'gcc'] = settings.CC.split(' ');
  const directories = (env['PATH'] ?? '').split(path.delimiter);
  return [
    ...['VERSION', 'go.env'].map((name) => path.join(settings.GOROOT, name)),
    ...directories.map((directory) => path.resolve(cwd, directory, compiler)),
  ];
}

/** Lists what a tool that compiles or type-checks packages is about to load, and makes the result depend on it. */
export async function watchPackages(
  context: RunContext,
  flags: readonly string[] = loadingFlags(context.args),
): Promise<PackageListing | undefined> {
  const began = Date.now();
  const listing = await listPackages(context, flags, patternsIn(withMembers(context.args, context)));
  if (!listing) context.neverReplay('go could not list every package that it loads');
  else if (usesC(listing)) context.neverReplay('a package uses cgo, whose headers and libraries can be anywhere');
  else if (REDIRECTS_FILES.test(listing.settings.GOFLAGS)) context.neverReplay('GOFLAGS makes go read other files');
  else {
    const loaded = listing.packages.flatMap(({ directory, files, manifest }) =>
      [directory, files, manifest ?? []].flat(),
    );
    dependOnLoaded(context, [...loaded, ...toolchainFiles(listing, context)], began);
  }
  return listing;
}

export async function runAnalyser(context: RunContext, argv: readonly string[]): Promise<number> {
  if (context.useCache) await watchPackages(context);
  return context.exec(withMembers(argv, context));
}
