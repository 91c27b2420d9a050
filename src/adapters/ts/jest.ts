import { stripVTControlCharacters } from 'node:util';

import * as z from 'zod/mini';

import type { Finding } from '../../core/finding.ts';
import type { Adapter } from '../adapter.ts';
import { nonBlankLines, parseJson } from '../parsing.ts';
import { affectedJestTests } from './jest-affected.ts';

const Suite = z.object({
  name: z.string(),
  status: z.enum(['passed', 'failed', 'skipped', 'focused']),
  message: z.string(),
  assertionResults: z.array(
    z.object({ fullName: z.string(), status: z.string(), failureMessages: z.nullable(z.array(z.string())) }),
  ),
});
const Report = z.object({ success: z.boolean(), testResults: z.array(Suite) });

function failure(file: string, rule: string, title: string, detail: string): Finding {
  const text = stripVTControlCharacters(detail);
  const [, line, column] = /^:(\d+):(\d+)/.exec(text.split(file)[1] ?? '') ?? [];
  const said = nonBlankLines(text.split(/^\s+at /m)[0] ?? '').filter((part) => !part.includes('●'));
  return {
    file,
    ...(line === undefined ? { line: null } : { line: Number(line), column: Number(column) }),
    rule,
    message: `${title}: ${said.slice(0, 4).join(' ').replaceAll(/\s+/g, ' ').trim()}`,
    gates: true,
  };
}

function failuresIn({ name, status, message, assertionResults }: z.infer<typeof Suite>): Finding[] {
  const tests = assertionResults
    .filter((test) => test.status === 'failed')
    .map((test) => failure(name, 'test', test.fullName, test.failureMessages?.[0] ?? ''));
  return tests.length === 0 && status === 'failed'
    ? [failure(name, 'suite', 'The file failed to run', message)]
    : tests;
}

export const jest: Adapter = {
  name: 'jest',
  slot: 'test',
  description: 'Tests (Jest)',
  detect: { files: ['jest.config.{js,mjs,cjs,ts,mts,cts,json}'], packageKeys: ['jest'], packages: ['jest'] },
  tool: { bin: 'jest', npm: 'jest' },
  // `--ci` fails on a snapshot that is missing, where Jest would write it.
  reportArgs: ({ reportFile, outDir }) => [
    '--ci',
    '--json',
    `--outputFile=${reportFile}`,
    `--coverageDirectory=${outDir}/coverage`,
  ],
  dropFlags: [
    '--watch',
    '--watchAll',
    '--updateSnapshot',
    '--update-snapshot',
    '-u',
    '--onlyChanged',
    '-o',
    '--onlyFailures',
    '-f',
    '--lastCommit',
    '--changedSince=',
    '--ci',
    '--json',
    '--outputFile=',
    '--coverageDirectory=',
    '--notify',
    '--colors',
  ],
  output: { from: 'file', format: 'json' },
  parse({ text, stderr }) {
    const { success, testResults } = parseJson(text, Report);
    const coverage = nonBlankLines(stripVTControlCharacters(stderr))
      .filter((line) => /^Jest: .*coverage/i.test(line))
      .map((line): Finding => ({ file: null, line: null, rule: 'coverage', message: line.slice(6), gates: true }));
    const findings = [...testResults.flatMap(failuresIn), ...coverage];
    return success || findings.length > 0 ? { findings } : { findings, incomplete: 'jest reported a failure' };
  },
  reads: { kind: 'code' },
  affected: affectedJestTests,
};
