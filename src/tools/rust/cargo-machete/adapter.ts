import path from 'node:path';

import { readText } from '../../../lib/fs/files.ts';
import { hasFlag } from '../../../lib/process/arguments.ts';
import { splitLines } from '../../../lib/text.ts';
import { valueAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import { readCargoToml } from '../../../toolchain/cargo-manifests.ts';
import { pinnedByMise } from '../../../toolchain/mise-config.ts';
import type { AdapterDefinition, ParseInput, Scope, ToolReport } from '../../adapter.ts';
import { CARGO, CARGO_ENV, cargoReads } from '../shared/cargo.ts';

const PROGRAM: ProgramSpec = { bin: 'cargo-machete', mise: ['cargo:cargo-machete'] };

function detectedBy(scope: Scope): string | undefined {
  const manifest = readCargoToml(scope.cwd, scope.source);
  const isConfigured = ['package', 'workspace'].some((table) => valueAt(manifest, table, 'metadata', 'cargo-machete'));
  return isConfigured ? 'Cargo.toml' : pinnedByMise(PROGRAM, scope);
}

/** cargo-machete gives no line number, so this finds the line that declares the dependency. */
function lineOf(name: string, manifest: string): number | null {
  let table = '';
  const index = splitLines(readText(manifest) ?? '').findIndex((line) => {
    const words = line.replaceAll(/["'\s]/g, '');
    if (words.startsWith('[')) table = words;
    if (table.startsWith('[workspace')) return false;
    return (
      words.includes(`dependencies.${name}]`) || (table.includes('dependencies]') && words.split(/[.=]/)[0] === name)
    );
  });
  return index < 0 ? null : index + 1;
}

/** The list for one directory: a heading, each crate with its dependencies, and a blank line. */
const LIST = /^cargo-machete found .*:\n(?:\S+ -- (?!.* -- ).*Cargo\.toml:\n(?:\t\S+\n)+)+\n/gm;

/** Whether each list is whole, and the advice that follows the last is there. */
const isWhole = (text: string): boolean => /^If you believe /m.test(text) && !/\t| -- /.test(text.replaceAll(LIST, ''));

function parse({ text, stderr, cwd }: ParseInput): ToolReport {
  const findings = [...text.matchAll(/^\S+ -- (.+):\n((?:\t.+\n)+)/gm)].flatMap(([, file = '', names = '']) =>
    names
      .trim()
      .split(/\s+/)
      .map((name): Finding => ({
        file,
        line: lineOf(name, path.resolve(cwd, file)),
        rule: 'unused-dependency',
        message: `Nothing uses ${name}`,
        gates: true,
      })),
  );
  // cargo-machete exits 0 when it cannot read a manifest.
  const broken = /^error when handling (.+?): /m.exec(stderr)?.[1];
  if (broken !== undefined) return { findings, incomplete: `cargo-machete could not read ${broken}` };
  if (findings.length === 0 && !text.includes("didn't find any unused dependencies")) throw new Error('no verdict');
  if (findings.length > 0 && !isWhole(text)) throw new Error('its list is cut short');
  return { findings };
}

export const cargoMacheteAdapter: AdapterDefinition = {
  slot: 'dead',
  description: 'Unused dependencies (cargo-machete)',
  detect: { when: detectedBy },
  program: PROGRAM,
  alsoUses: [CARGO],
  args: ['--skip-target-dir'],
  dropFlags: ['--fix', 'machete'],
  fixArgs: ({ args }) => ['--fix', ...args],
  env: CARGO_ENV,
  output: { from: 'stdout', format: 'text' },
  parse,
  baseline: true,
  reads: (invocation) =>
    hasFlag(invocation.args, '--with-metadata', '--no-ignore')
      ? undefined
      : cargoReads(invocation, {
          kind: 'analyser',
          never: ['**/*.md'],
          ignored: ['**/*.rs', '**/{Cargo.toml,.ignore}'],
          outside: ['.ignore'],
        }),
};
