import * as z from 'zod/mini';

import type { Finding } from '../../../model/finding.ts';
import type { ParseInput, ToolReport } from '../../adapter.ts';
import { measured } from '../../shared/measures.ts';
import { parseJson, withoutNumbers } from '../../shared/parsing.ts';
import { uninstalledDependency } from '../shared/imports.ts';
import { withoutPointers } from '../shared/type-errors.ts';

/** Each kind of message sets one bit of the exit code. */
const KINDS = ['fatal', 'error', 'warning', 'refactor', 'convention'] as const;
export const FINDING_EXIT_CODES: readonly number[] = Array.from({ length: 2 ** KINDS.length - 1 }, (_, at) => at + 1);

const Message = z.object({
  type: z.enum([...KINDS, 'info']),
  path: z.string(),
  line: z.nullable(z.number()),
  column: z.nullable(z.number()),
  symbol: z.string(),
  message: z.string(),
});
type Message = z.infer<typeof Message>;

/** These only tell what pylint did. `fail-on` is often given the other messages of their kind. */
const NOTICE = /^(locally-disabled|file-ignored|suppressed-message|c-extension-no-member)$/;

/** pylint files a finding about several modules under whichever it checked last, which any new file can change. */
const NOWHERE = { file: null, line: null, column: undefined };

function aboutClone(message: string): Partial<Finding> {
  const copies = [...message.matchAll(/^==(.+):\[(\d+):(\d+)\]$/gm)];
  const modules = copies.map(([, module]) => module ?? '').toSorted();
  return {
    ...NOWHERE,
    message: `Similar lines in ${copies.map(([copy]) => copy.slice(2)).join(', ') || message}`,
    stableMessage: `Similar lines in ${modules.join(', ')}`,
    sizes: [Math.min(...copies.map(([, , start, end]) => Number(end) - Number(start)))],
  };
}

function identityOf({ symbol, message }: Message): Partial<Finding> {
  if (message.startsWith('Similar lines in')) return aboutClone(message);
  if (message.startsWith('Cyclic import')) {
    const modules = /\((.*)\)/.exec(message)?.[1]?.split(' -> ') ?? [message];
    return { ...NOWHERE, stableMessage: `Cyclic import of ${modules.toSorted().join(', ')}` };
  }
  // Here a larger number is better.
  if (symbol === 'too-few-public-methods') return { stableMessage: withoutNumbers(message) };
  if (symbol === 'too-complex') return measured(message, /(\d+)$/);
  if (/\(\d+\/\d+\)$/.test(message)) return measured(message, /\((\d+)\/\d+\)$/);
  return { stableMessage: withoutPointers(message).replace(/^(Instance of|Class) '[A-Z]\w*' has/, "$1 '…' has") };
}

export function parseReport({ text, exitCode, cwd }: ParseInput): ToolReport {
  const messages = parseJson(text, z.array(Message));
  const findings = messages.map((each): Finding => ({
    file: each.path,
    line: each.line || null,
    column: each.column === null ? undefined : each.column + 1,
    rule: each.symbol,
    message: each.message,
    // It exits 0 whatever it found, as long as the score reaches `fail-under`.
    gates: exitCode !== 0 && !NOTICE.test(each.symbol),
    ...identityOf(each),
  }));
  if (messages.some(({ type, symbol }) => type === 'fatal' || /^(syntax-error|bad-plugin-value)$/.test(symbol)))
    return { findings, incomplete: 'pylint could not load its config or parse every file' };
  return { findings, incomplete: uninstalledDependency(findings, cwd) };
}
