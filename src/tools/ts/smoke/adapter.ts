import fs from 'node:fs';
import path from 'node:path';

import { readText } from '../../../lib/fs/files.ts';
import { stringAt, stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import type { Package } from '../../../project/workspace.ts';
import type { AdapterDefinition, RunContext } from '../../adapter.ts';
import { builtIn } from '../../shared/built-in.ts';
import { nonBlankLines } from '../../shared/parsing.ts';
import {
  binsOf,
  type EntryPoint,
  entryPointsOf,
  publishedManifest,
  requireLibraries,
  starsIn,
} from '../shared/libraries.ts';
import { managerProgram } from '../shared/manager.ts';
import { installTarball, needsNodeModules, PACKS_TARBALL, type Unpacked } from '../shared/tarball.ts';

const NODE_CONDITIONS = new Set(['node', 'node-addons', 'module-sync', 'import', 'require', 'default']);

/** Loads one entry point, and writes down the names that it exports. It exits by itself, whatever was left running. */
const PROBE = `
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
const [how, specifier, file] = process.argv.slice(2);
let result;
try {
  const loaded = how === 'require' ? createRequire(import.meta.url)(specifier) : await import(specifier);
  const holders = [loaded, loaded?.default].map(Object);
  result = { names: holders.flatMap((holder) => Object.getOwnPropertyNames(holder)) };
} catch (error) {
  result = { error: String(error?.message ?? error) };
}
writeFileSync(file, JSON.stringify(result));
process.exit();
`;

interface Load {
  readonly how: 'import' | 'require';
  readonly subpath: string;
  /** The path of its declaration file, from the package. */
  readonly types: string | undefined;
}

/** Lists each way that Node can load an entry point. Data files and assets are left to the `pack` check. */
function loadsOf({ subpath, targets }: EntryPoint, files: readonly string[]): Load[] {
  const forNode = targets.filter(({ conditions }) =>
    conditions.every((name) => name === 'types' || NODE_CONDITIONS.has(name)),
  );
  return (['import', 'require'] as const).flatMap((how) => {
    const usable = forNode.filter(({ conditions }) => !conditions.includes(how === 'import' ? 'require' : 'import'));
    const code = usable.find(({ conditions }) => !conditions.includes('types'));
    const isCode = code && /(\.[cm]?[jt]s|(^|\/)[^.]*)$/.test(code.file) && !/\.d\.[cm]?ts$/.test(code.file);
    if (!isCode || (how === 'require' && !code.conditions.includes('require'))) return [];
    const types =
      usable.find(({ conditions }) => conditions.includes('types'))?.file ??
      code.file.replace(/\.([cm]?)js$/, '.d.$1ts');
    if (!subpath.includes('*')) return [{ how, subpath, types }];
    return starsIn(code.file, files)
      .filter((star) => /\.[cm]?js$/.test(code.file.replace('*', () => star)))
      .map((star) => ({ how, subpath: subpath.replace('*', () => star), types: types.replace('*', () => star) }));
  });
}

/** A subpath that is set to `null` hides those that a wider pattern would export. */
function loadsOfPackage({ manifest, files }: Unpacked): Load[] {
  const entries = entryPointsOf(manifest);
  const hidden = entries.filter(({ targets }) => targets.length === 0).map(({ subpath }) => subpath);
  const isHidden = ({ subpath }: Load): boolean =>
    hidden.some((name) => name === subpath || (name.includes('*') && starsIn(name, [subpath]).length > 0));
  return entries.flatMap((entry) => loadsOf(entry, files)).filter((load) => !isHidden(load));
}

type LoadFault = Pick<Finding, 'rule' | 'message'>;

async function tryLoad(
  context: RunContext,
  consumer: string,
  installed: Unpacked & { name: string },
  load: Load,
): Promise<LoadFault[]> {
  const specifier = installed.name + load.subpath.slice(1);
  const resultFile = path.join(consumer, 'result.json');
  fs.rmSync(resultFile, { force: true });
  const { stderr } = await context.capture([path.join(consumer, 'probe.mjs'), load.how, specifier, resultFile], {
    program: 'node',
    cwd: consumer,
  });
  const result: unknown = JSON.parse(readText(resultFile) ?? '{}');
  if (valueAt(result, 'names') === undefined) {
    const [cause = 'the process ended while it was loading'] = nonBlankLines(stringAt(result, 'error') ?? stderr);
    return [
      { rule: 'load-failed', message: `${load.how}("${specifier}") failed: ${cause.replaceAll(`${consumer}/`, '')}` },
    ];
  }
  const { declaredValues } = await import('./declared-values.ts');
  const live = new Set(stringsIn(valueAt(result, 'names')));
  return (load.types === undefined ? [] : declaredValues(path.join(installed.directory, load.types)))
    .filter((name) => !live.has(name))
    .map((name) => ({
      rule: 'missing-export',
      message: `${load.how}("${specifier}") has no "${name}", which its types declare`,
    }));
}

/** Node only parses a package's `bin`, since running it could do anything. */
async function tryBin(context: RunContext, { directory }: Unpacked, bin: string): Promise<LoadFault[]> {
  const text = readText(path.join(directory, bin));
  if (text === undefined) return [{ rule: 'broken-bin', message: `${bin} is not in the tarball` }];
  if (!/\.[cm]?js$/.test(bin)) return [];
  if (!text.startsWith('#!')) return [{ rule: 'broken-bin', message: `${bin} does not start with a #! line` }];
  const { exitCode } = await context.capture(['--check', bin], { program: 'node', cwd: directory });
  return exitCode === 0 ? [] : [{ rule: 'broken-bin', message: `${bin} has a syntax error` }];
}

async function faultsOf(context: RunContext, library: Package): Promise<LoadFault[]> {
  const consumer = fs.mkdtempSync(path.join(context.scratchDir, 'consumer-'));
  fs.writeFileSync(path.join(consumer, 'probe.mjs'), PROBE);
  const installed = await installTarball(context, library, consumer);
  const [loads, bins] = [loadsOfPackage(installed), binsOf(installed.manifest)];
  if (loads.length + bins.length === 0)
    return [{ rule: 'no-entry', message: 'no entry point is code that Node can load' }];
  const faults: LoadFault[] = [];
  for (const load of loads) faults.push(...(await tryLoad(context, consumer, installed, load)));
  for (const bin of bins) faults.push(...(await tryBin(context, installed, bin)));
  return faults;
}

async function find(context: RunContext): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const library of requireLibraries(context)) {
    const location = { file: path.posix.join(library.directory, 'package.json'), line: null, gates: true };
    findings.push(...(await faultsOf(context, library)).map((fault) => ({ ...location, ...fault })));
  }
  return findings;
}

export const smokeAdapter: AdapterDefinition = {
  ...PACKS_TARBALL,
  ...builtIn(find),
  slot: 'smoke',
  description: 'The packed package imports',
  detect: { when: publishedManifest },
  alsoUses: (scope) => [{ bin: 'node', ambient: true }, managerProgram(scope)],
  unavailable: needsNodeModules,
  baseline: true,
};
