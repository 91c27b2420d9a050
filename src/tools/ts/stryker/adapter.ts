import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

import * as z from 'zod/mini';

import { isFile } from '../../../lib/fs/files.ts';
import { splitArgs } from '../../../lib/process/operands.ts';
import { truncate } from '../../../lib/text.ts';
import type { Finding } from '../../../model/finding.ts';
import { OUT_DIR } from '../../../model/names.ts';
import type { AdapterDefinition, Measurement, ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { mutationScore } from '../../shared/measures.ts';
import { parseJson } from '../../shared/parsing.ts';

/** In the order that Stryker looks for them. */
export const CONFIGS = ['stryker', '.stryker'].flatMap((name) =>
  ['conf', 'config'].flatMap((kind) => ['json', 'js', 'mjs', 'cjs'].map((extension) => `${name}.${kind}.${extension}`)),
);

const SWITCHES = /^--(ignoreStatic|incremental|force|disableBail)$/;

/** No flag says where the report goes, so Stryker gets a config that loads the project's and sets that. */
function wrapperOf(config: string | undefined, { reportFile, readOnly, scratchDir, stateDir }: RunContext): string {
  const attributes = config?.endsWith('.json') ? " with { type: 'json' }" : '';
  const ours = {
    reporters: ['clear-text', 'json'],
    jsonReporter: { fileName: reportFile },
    incrementalFile: path.join(stateDir, 'incremental.json'),
    inPlace: false,
    cleanTempDir: 'always',
    ...(readOnly && { tempDirName: path.join(scratchDir, 'sandboxes') }),
  };
  return [
    config === undefined ? 'const own = {};' : `import own from ${JSON.stringify(pathToFileURL(config))}${attributes};`,
    `export default { ...own, ...${JSON.stringify(ours)}, ignorePatterns: [...(own.ignorePatterns ?? []), '${OUT_DIR}'] };`,
  ].join('\n');
}

function run(context: RunContext): Promise<number> {
  const { flags, operands } = splitArgs(context.args, SWITCHES);
  const [named] = operands.map((name) => path.resolve(context.cwd, name));
  const wrapper = path.join(context.scratchDir, 'stryker.config.mjs');
  fs.writeFileSync(
    wrapper,
    wrapperOf(named ?? CONFIGS.map((name) => path.join(context.cwd, name)).find(isFile), context),
  );
  return context.exec(['run', wrapper, ...flags]);
}

const Mutant = z.object({
  mutatorName: z.string(),
  replacement: z.optional(z.string()),
  status: z.enum(['Killed', 'Timeout', 'Survived', 'NoCoverage', 'CompileError', 'RuntimeError', 'Ignored']),
  location: z.object({ start: z.object({ line: z.number(), column: z.number() }) }),
});

const Report = z.object({
  files: z.record(z.string(), z.object({ mutants: z.array(Mutant) })),
  thresholds: z.object({ break: z.nullish(z.number()) }),
});

const isCaught = ({ status }: z.infer<typeof Mutant>): boolean => status === 'Killed' || status === 'Timeout';

function measure(text: string, findings: readonly Finding[]): Measurement {
  const mutants = Object.values(parseJson(text, Report).files).flatMap((file) => file.mutants);
  return mutationScore(mutants.filter(isCaught).length, findings.length);
}

function parse({ text }: ParseInput): ToolReport {
  const { files, thresholds } = parseJson(text, Report);
  const mutants = Object.entries(files).flatMap(([file, result]) =>
    result.mutants.map((mutant) => ({ file, ...mutant })),
  );
  const missed = mutants.filter(({ status }) => status === 'Survived' || status === 'NoCoverage');
  const caught = mutants.filter(isCaught).length;
  const tested = caught + missed.length;
  // Without a floor Stryker passes any score, which would make this a check that cannot fail.
  const gates = (caught / tested) * 100 < (thresholds.break ?? 100);
  const findings = missed.map(({ file, location, mutatorName, replacement = '', status }): Finding => {
    const change = `a change to \`${truncate(replacement.replaceAll(/\s+/g, ' '), 80)}\``;
    const message = status === 'Survived' ? `no test fails on ${change}` : `no test reaches ${change}`;
    // A mutant that survives in covered code shows a test that asserts too little, which says more than no test.
    const weight = Number(status === 'Survived');
    return { file, ...location.start, rule: mutatorName, message, stableMessage: 'a mutant survived', gates, weight };
  });
  return { findings, incomplete: tested === 0 ? 'stryker tested no mutant' : undefined };
}

export const strykerAdapter: AdapterDefinition = {
  slot: 'mutation',
  description: 'Mutation testing (Stryker)',
  detect: { packages: ['@stryker-mutator/core'] },
  program: { bin: 'stryker', npm: '@stryker-mutator/core' },
  subcommand: ['run'],
  dropFlags: ['--reporters=', '--inPlace', '--dryRunOnly', '--cleanTempDir='],
  run,
  output: { from: 'file', format: 'json' },
  parse,
  measure,
  baseline: true,
};
