// Times the baseline's own work on many findings, with no tool: node e2e/bench/baseline.ts [findings]
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { NO_BASELINE } from '../../src/baseline/entry.ts';
import { withRecorded } from '../../src/baseline/record.ts';
import { baselineCreation } from '../../src/baseline/save.ts';
import { BaselineSession } from '../../src/baseline/session.ts';
import { prepareHeapFor } from '../../src/lib/memory.ts';
import type { Finding } from '../../src/model/finding.ts';
import type { Outcome } from '../../src/model/plan.ts';
import { writeCreation } from '../../src/project/writer.ts';

const PER_FILE = 50;
const RULES = ['eqeqeq', 'no-var', 'no-explicit-any', 'no-console', 'curly'];
const LIMITS = { seconds: 1, megabytes: 300 };

function writeSources(directory: string, count: number, indent: string): void {
  fs.mkdirSync(directory, { recursive: true });
  for (let file = 0; file < count / PER_FILE; file++) {
    const lines = Array.from({ length: PER_FILE }, (_, line) => {
      const name = `value${file}x${line}`;
      return `export function read${name}(${name}, limit) {\n${indent}if (${name} == limit) report('${name}');\n}\n`;
    });
    fs.writeFileSync(path.join(directory, `module${file}.js`), lines.join(''));
  }
}

function outcomeFor(directory: string, count: number): Outcome {
  const findings = Array.from({ length: count }, (_, index): Finding => {
    const rule = RULES[index % RULES.length] ?? '';
    const file = `${directory}/module${Math.floor(index / PER_FILE)}.js`;
    return {
      file,
      line: (index % PER_FILE) * 3 + 2,
      column: 7,
      rule,
      message: `This breaks the ${rule} rule.`,
      gates: true,
    };
  });
  const check = {
    name: 'lint',
    description: '',
    adapter: null,
    cwd: '.',
    order: 0,
    timeout: 0,
    programs: [],
    args: [],
    baselinable: true,
  } as const;
  return { check, status: 'failed', exitCode: 1, durationMs: 0, outputFile: null, findings };
}

/** Each step has a process of its own, so that it starts cold and its peak memory is its own. */
async function measure(step: string, root: string, directory: string, count: number): Promise<void> {
  const context = { cwd: root, env: process.env };
  const outcome = outcomeFor(directory, count);
  // A run does this when it reads the tool's report, which has some 300 bytes for each finding.
  prepareHeapFor(count * 300);
  const started = performance.now();
  if (step === 'record')
    writeCreation(baselineCreation(root, await withRecorded(context, NO_BASELINE, [outcome]), undefined));
  else {
    const ledger = await BaselineSession.open(context, path.join(root, '.state'));
    const masked = await ledger.mask(outcome);
    await ledger.close([masked], true);
    if (masked.baselined?.length !== count) throw new Error(`${masked.findings.length} findings were not matched`);
  }
  const seconds = (performance.now() - started) / 1000;
  process.stdout.write(JSON.stringify({ seconds, megabytes: process.resourceUsage().maxRSS / 1024 }));
}

async function benchmark(count: number): Promise<void> {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'checkride-bench-')));
  const report = (label: string, step: string, directory: string = 'src'): void => {
    const output = execFileSync(process.execPath, [import.meta.filename, String(count), step, root, directory]);
    const { seconds, megabytes }: typeof LIMITS = JSON.parse(output.toString());
    const isOver = seconds >= LIMITS.seconds || megabytes >= LIMITS.megabytes;
    process.stdout.write(
      `| ${count} | ${label} | ${seconds.toFixed(2)} | ${megabytes.toFixed(0)} |${isOver ? ' missed' : ''}\n`,
    );
  };
  try {
    writeSources(path.join(root, 'src'), count, '  ');
    report('Record', 'record');
    // A run remembers only files that are a little old.
    await sleep(2100);
    report('Match, first run', 'match');
    report('Match, nothing changed', 'match');
    writeSources(path.join(root, 'src'), count, '\t\t');
    report('Match, every file reformatted', 'match');
    fs.renameSync(path.join(root, 'src'), path.join(root, 'lib'));
    report('Match and rewrite, every file renamed', 'match', 'lib');
  } finally {
    fs.rmSync(root, { recursive: true });
  }
}

const [size, step, root = '', directory = ''] = process.argv.slice(2);
if (step) await measure(step, root, directory, Number(size));
else {
  process.stdout.write('| Findings | Step | Seconds | Peak MB |\n| --- | --- | --- | --- |\n');
  for (const count of size ? [Number(size)] : [10_000, 100_000]) await benchmark(count);
}
