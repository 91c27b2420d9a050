import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { test } from 'vitest';

import { toolProject } from '../../test/support/checks.ts';
import { project, REPO_ROOT } from '../../test/support/project.ts';
import { mustRun, packedProduct } from '../support/provision.ts';
import { dataFiles, editor } from './projects.ts';
import { medianTime, printRow } from './race.ts';

function pages(count: number) {
  const page = (index: number) =>
    `# Page ${index}\n\n${`## Part\n\nSome text, with [a link](${(index + 1) % count}.md#part) in the middle of it.\n\n`.repeat(20)}`;
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [`docs/${index}.md`, page(index)]));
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
    medianTime(place, { commands: [[checkride]], prepare: editor(place, 'docs/0.md') }, 5),
  );
});

test.for([100, 100_000])('a baseline of %i findings', async (count) => {
  const { checkride } = await packedProduct();
  const source = (index: number) =>
    Array.from({ length: 50 }, (_, line) => `export function read${index}x${line}() {\n  debugger;\n}\n`).join('');
  const place = toolProject(
    Object.fromEntries(Array.from({ length: count / 50 }, (_, index) => [`old/${index}.js`, source(index)])),
  );
  const record = {
    commands: [[checkride, 'baseline', '--only', 'lint']],
    prepare: () => place.remove('checkride.baseline.json').remove('.check'),
  };
  printRow(`\`baseline\`, ${count} findings, oxlint included`, medianTime(place, record, 3));
  printRow(`Nothing changed, ${count} baselined findings`, medianTime(place, [checkride, '--only', 'lint'], 5));
});

test("the baseline's own work", async () => {
  const { stdout } = await mustRun(project(), ['node', path.join(REPO_ROOT, 'e2e/bench/baseline.ts'), '100000']);
  process.stdout.write(stdout);
});
