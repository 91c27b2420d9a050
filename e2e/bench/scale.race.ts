import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { expect, test } from 'vitest';

import { toolProject } from '../../test/support/checks.ts';
import { project, REPO_ROOT } from '../../test/support/project.ts';
import { mustRun, packedProduct } from '../support/provision.ts';
import { proseEditor } from './edits.ts';
import { dataFiles } from './projects.ts';
import { medianTime, printRow } from './race.ts';

function pages(count: number) {
  const page = (index: number) =>
    `# Page ${index}\n\n${`## Part\n\nSome text, with [a link](${(index + 1) % count}.md#part) in the middle of it.\n\n`.repeat(20)}`;
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [`docs/${index}.md`, page(index)]));
}

/** Sources with this many findings of oxlint's. */
function oldSources(count: number) {
  const source = (index: number) =>
    Array.from({ length: 50 }, (_, line) => `export function read${index}x${line}() {\n  debugger;\n}\n`).join('');
  return Object.fromEntries(Array.from({ length: count / 50 }, (_, index) => [`old/${index}.js`, source(index)]));
}

test.for([1000, 10_000, 100_000])('%i files', async (count) => {
  const { checkride, packageDir } = await packedProduct();
  const place = project({ ...dataFiles(count), 'README.md': '# Data\n' }).commit();
  await sleep(100);
  const script = `const { runChecks } = await import(${JSON.stringify(path.join(packageDir, 'dist/index.js'))}); await runChecks(); console.log(process.resourceUsage().maxRSS)`;
  const library = ['node', '--input-type=module', '--eval', script];
  printRow(`Nothing changed, ${count} files`, medianTime(place, [checkride], 7));
  const peakMegabytes = Math.round(Number((await mustRun(place, library)).stdout) / 1024);
  printRow(`\`runChecks\`, ${count} files, with a peak of ${peakMegabytes} MB`, medianTime(place, library, 7));
  printRow(`\`doctor\`, ${count} files`, medianTime(place, [checkride, 'doctor'], 5));
});

test.for([10, 1000])('links in %i pages', async (count) => {
  const { checkride } = await packedProduct();
  const place = project(pages(count)).commit();
  printRow(`\`links\`, ${count} pages of 20 links, cold`, medianTime(place, [checkride, '--no-cache'], 3));
  printRow(
    `\`links\`, ${count} pages, after one edit`,
    medianTime(place, { commands: [[checkride]], prepare: proseEditor([place], 'docs/0.md') }, 5),
  );
});

test.for([100, 100_000])('a baseline of %i findings', async (count) => {
  const { checkride } = await packedProduct();
  const place = toolProject(oldSources(count));
  const record = {
    commands: [[checkride, 'baseline', '--only', 'lint']],
    prepare: () => place.remove('checkride.baseline.json').remove('.check'),
  };
  printRow(`\`baseline\`, ${count} findings, oxlint included`, medianTime(place, record, 3));
  printRow(`Nothing changed, ${count} baselined findings`, medianTime(place, [checkride, '--only', 'lint'], 5));
});

test('100,000 findings of a custom check, against as many of oxlint', async () => {
  const { packageDir } = await packedProduct();
  const place = toolProject(oldSources(100_000));
  const library = JSON.stringify(path.join(packageDir, 'dist/index.js'));
  const peakOfRun = `const { exitCode } = await (await import(${library})).runChecks({ only: ['lint'], cache: false }); console.log(process.resourceUsage().maxRSS); process.exitCode = exitCode`;
  // The same oxlint prints the same findings in each format, so the difference is ours.
  const custom = (format: string, findings: unknown) => ({ command: 'oxlint', args: [`--format=${format}`], findings });
  const pattern = String.raw`^(?<file>[^:\n]+):(?<line>\d+):(?<column>\d+): (?<message>.*) \[\w+/(?<rule>.+)\]$`;
  const checks = {
    oxlint: 'oxlint',
    lines: custom('unix', 'lines'),
    pattern: custom('unix', { pattern }),
    sarif: custom('sarif', 'sarif'),
    checkstyle: custom('checkstyle', 'checkstyle'),
  };
  for (const [name, lint] of Object.entries(checks)) {
    place.write({ 'checkride.config.json': { checks: { lint } } }).remove('checkride.baseline.json');
    await mustRun(place, ['node', path.join(packageDir, 'dist/bin.js'), 'baseline', '--only', 'lint']);
    const run = ['node', '--input-type=module', '--eval', peakOfRun];
    const prepare = () => place.remove('.check');
    prepare();
    const peakMegabytes = Math.round(Number((await mustRun(place, run)).stdout) / 1024);
    expect(place.check('lint').baselined).toBe(100_000);
    printRow(
      `Run, parse and match 100,000 findings, ${name}, with a peak of ${peakMegabytes} MB`,
      medianTime(place, { commands: [run], prepare }, 5),
    );
  }
});

test("the baseline's own work", async () => {
  const { stdout } = await mustRun(project(), ['node', path.join(REPO_ROOT, 'e2e/bench/baseline.ts'), '100000']);
  process.stdout.write(stdout);
});
