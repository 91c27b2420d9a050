import { Parser } from 'htmlparser2';

import { type CustomReport, type ReportedFinding, withoutBanner } from './report.ts';

export function parseCheckstyle(output: string): CustomReport {
  const diagnostics: ReportedFinding[] = [];
  let file: string | undefined;
  let failure: string | undefined;
  let reports = 0;
  const parser: Parser = new Parser(
    {
      onopentag(tag, { name, line, column, source, severity, message = '' }) {
        if (tag === 'file') file = name;
        if (tag === 'exception') failure ??= `it threw an exception${file === undefined ? '' : ` in ${file}`}`;
        if (tag === 'error' && severity !== 'ignore')
          diagnostics.push({ file, line, column, rule: source, severity, message });
      },
      onclosetag(tag, isImplied) {
        // The parser closes what the text left open, and reports that as it does `<tag/>`.
        if (isImplied && !text.startsWith('/>', parser.endIndex - 1)) throw new Error(`<${tag}> is not closed`);
        if (tag === 'file') file = undefined;
        if (tag === 'checkstyle') reports += 1;
      },
    },
    { xmlMode: true },
  );
  const text = withoutBanner(output, /<checkstyle\b/);
  parser.end(text);
  if (reports === 0) throw new Error('it has no <checkstyle> element');
  return { diagnostics, failure };
}
