import fs from 'node:fs';

import { PACK_NAMES, type PackName, SLOT_NAMES, SLOTS } from '../src/model/slots.ts';
import type { Adapter } from '../src/tools/adapter.ts';
import { adaptersFor, toolOf } from '../src/tools/registry.ts';

const PAGE = 'docs/tools.md';
const MARKER = '<!-- The rest of this page is written by "npm run docs". -->';

const code = (words: readonly string[] = []): string => words.map((word) => `\`${word}\``).join(', ');

function detectionOf({ detect: { files, packageKeys, packages, when, always } }: Adapter): string {
  const kinds = [
    code(files),
    packageKeys && `the key ${code(packageKeys)}`,
    packages && `the package ${code(packages)}`,
    when && "the project's files",
    always && 'always',
  ];
  return kinds.filter(Boolean).join('; ') || 'only when named';
}

function tableOf(name: PackName): string {
  const mark = (isSo: unknown): string => (isSo ? 'yes' : 'no');
  const rows = SLOT_NAMES.flatMap((slot) => adaptersFor(name, slot)).map((adapter) => {
    const { guard } = toolOf(adapter);
    const slot = `\`${adapter.slot}\`${(SLOTS[adapter.slot].optIn ?? adapter.optIn) ? ' (opt-in)' : ''}`;
    const cached =
      adapter.slot === 'test' && typeof adapter.reads === 'function' ? 'with `inputs`' : mark(adapter.reads);
    return `| ${[slot, `\`${adapter.name}\``, detectionOf(adapter), mark(adapter.fixArgs), mark(adapter.baseline), cached, mark(guard)].join(' | ')} |\n`;
  });
  return `\n## ${name}\n\n| Slot | Tool | Detected by | Fix | Baseline | Cached | Config guarded |\n| --- | --- | --- | --- | --- | --- | --- |\n${rows.join('')}`;
}

/** The page with its tables made afresh from the tools' definitions. */
export function toolsPage(): string {
  const [intro] = fs.readFileSync(PAGE, 'utf8').split(MARKER);
  return `${intro}${MARKER}\n${PACK_NAMES.map(tableOf).join('')}`;
}

if (import.meta.main) fs.writeFileSync(PAGE, toolsPage());
