import * as z from 'zod/mini';

import { hasFlag } from '../../../lib/process/arguments.ts';
import { splitLines } from '../../../lib/text.ts';
import type { Finding } from '../../../model/finding.ts';
import { OUT_DIR } from '../../../model/names.ts';
import type { ParseInput, ToolReport } from '../../adapter.ts';
import { measured } from '../../shared/measures.ts';
import { parseJson, shortfall } from '../../shared/parsing.ts';

// Up to 2.3, a location is a span of bytes in the quoted source, and `description` holds the plain message.
const Location = z.object({
  path: z.nullish(z.union([z.string(), z.object({ file: z.string() })])),
  start: z.nullish(z.object({ line: z.number(), column: z.number() })),
  span: z.nullish(z.array(z.number())),
  sourceCode: z.nullish(z.string()),
});
const Diagnostic = z.object({
  category: z.nullish(z.string()),
  severity: z.enum(['hint', 'info', 'information', 'warning', 'error', 'fatal']),
  description: z.optional(z.string()),
  message: z.union([z.string(), z.array(z.unknown())]),
  location: z.nullish(Location),
});
const Report = z.object({
  summary: z.object({
    changed: z.number(),
    unchanged: z.number(),
    errors: z.number(),
    diagnosticsNotPrinted: z.number(),
  }),
  diagnostics: z.array(Diagnostic),
});

/** The categories of findings about the code. Any other, such as `parse`, means that a file went unchecked. */
const CODE_CATEGORIES = /^(lint|assist|format|organizeImports|suppressions|plugin)\b/;

/** The size in a message such as `Function has 6 parameters` or `This file has too many lines (310)`. */
const SIZE = /(?:complexity of |found |has |\()(\d+)/;

/** Other checks are still writing their artifacts, so Biome may fail to read one. */
const isArtifact = (file: string | null): boolean => file?.split('/').includes(OUT_DIR) ?? false;

function positionOf({ start, span, sourceCode }: z.infer<typeof Location>): Pick<Finding, 'line' | 'column'> {
  if (start?.line) return { line: start.line, column: start.column };
  if (!span || typeof sourceCode !== 'string') return { line: null };
  const before = splitLines(Buffer.from(sourceCode).toString('utf8', 0, span[0]));
  return { line: before.length, column: (before.at(-1)?.length ?? 0) + 1 };
}

function findingOf(diagnostic: z.infer<typeof Diagnostic>, warningsGate: boolean): Finding {
  const { severity, location } = diagnostic;
  const rule = diagnostic.category ?? 'biome';
  const original = typeof diagnostic.message === 'string' ? diagnostic.message : (diagnostic.description ?? rule);
  const message = original.replace(
    /^Formatter would have printed.*|^File content differs.*/,
    'The file is not formatted.',
  );
  return {
    file: (typeof location?.path === 'string' ? location.path : location?.path?.file)?.replace(/^\.\//, '') ?? null,
    ...positionOf(location ?? {}),
    rule,
    message,
    gates: severity === 'error' || severity === 'fatal' || (warningsGate && severity === 'warning'),
    ...(/noExcessive|useMaxParams/.test(rule) ? measured(message, SIZE) : {}),
  };
}

export function parseBiome({ text, args }: ParseInput): ToolReport {
  const { summary, diagnostics } = parseJson(text, Report);
  const warningsGate = hasFlag(args, '--error-on-warnings');
  const findings = diagnostics.map((diagnostic) => findingOf(diagnostic, warningsGate));
  const failure = findings.find(({ gates, rule, file }) => gates && !CODE_CATEGORIES.test(rule) && !isArtifact(file));
  if (failure) return { findings, incomplete: `biome could not check ${failure.file ?? 'a file'}` };
  if (summary.diagnosticsNotPrinted > 0) return { findings, incomplete: 'biome left out some of its findings' };
  const checkedNothing = summary.changed + summary.unchanged === 0 && !hasFlag(args, '--no-errors-on-unmatched');
  if (checkedNothing) return { findings, incomplete: 'biome checked no file' };
  const errors = diagnostics.filter(({ severity }) => severity === 'error' || severity === 'fatal');
  return { findings, incomplete: shortfall('biome', summary.errors, errors.length) };
}
