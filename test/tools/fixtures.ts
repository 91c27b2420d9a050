import fs from 'node:fs';
import path from 'node:path';

import type { Adapter, ParseInput } from '../../src/tools/adapter.ts';
import { TOOLS } from '../../src/tools/registry.ts';
import { type Verdict, verdictOf } from '../../src/tools/verdict.ts';
import { REPO_ROOT } from '../support/project.ts';

const ROOT = '/project';

export const PARSING_ADAPTERS = TOOLS.flatMap((tool) => tool.adapters).filter((adapter) => adapter.parse !== undefined);

export const folderOf = ({ name }: Adapter): string => path.join(REPO_ROOT, 'test/fixtures', name.replaceAll(' ', '-'));

export const judge = (adapter: Adapter, input: ParseInput): Verdict => verdictOf(adapter, input, ROOT);

export function fixturesOf(adapter: Adapter) {
  const folder = folderOf(adapter);
  const files = fs.existsSync(folder) ? fs.readdirSync(folder).toSorted() : [];
  const read = (file: string) => (files.includes(file) ? fs.readFileSync(path.join(folder, file), 'utf8') : '');
  return files
    .filter((file) => file.startsWith(`${adapter.slot}.`) && !/\.std(err|out)$/.test(file))
    .map((file) => {
      const input: ParseInput = {
        text: read(file),
        stderr: read(`${file}.stderr`),
        stdout: read(`${file}.stdout`),
        exitCode: Number(/\.exit(\d+)\./.exec(file)?.[1]),
        args: [],
        cwd: ROOT,
      };
      return { file, isClean: file.startsWith(`${adapter.slot}.clean`), input };
    });
}
