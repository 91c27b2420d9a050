import { digestOf } from '../../lib/digest.ts';
import { jsonText, plainText } from '../../lib/text.ts';
import { VERSION } from '../../model/build.ts';

export interface SarifRule {
  readonly id: string;
  readonly summary: string;
  readonly description?: string;
}

export interface SarifResult {
  readonly ruleId: string;
  readonly level: 'error' | 'warning' | 'note';
  readonly message: string;
  /** From the repository root. GitHub refuses a result without a file, so name the config when there is no other. */
  readonly file: string;
  readonly line?: number | null | undefined;
  readonly column?: number | undefined;
  /** Text that tells it from the rule's other results in the file, and survives edits. The default is the message. */
  readonly identity?: string;
  /** Set on every result of a run that has a baseline. */
  readonly baselined?: boolean;
}

export interface SarifInput {
  readonly tool: string;
  /** A rule that only a result names needs no entry. */
  readonly rules?: readonly SarifRule[];
  readonly results: readonly SarifResult[];
  /** Why the results may be incomplete, such as a tool that crashed. Any marks the run as unsuccessful. */
  readonly errors?: readonly string[];
}

/** GitHub refuses a whole log whose run has more. */
const MAX_RESULTS = 25_000;

const rankOf = ({ baselined, level }: SarifResult): number =>
  baselined ? 3 : ['error', 'warning', 'note'].indexOf(level);

/** SARIF reads `{0}` as a placeholder and `[a](b)` as a link. */
function messageOf(text: string): { text: string } {
  const plain = plainText(text).replaceAll(/[{}]/g, '$&$&');
  return { text: (plain.includes('](') ? plain.replaceAll(/[\\[\]]/g, String.raw`\$&`) : plain) || '(no message)' };
}

function locationOf({ file, line, column }: SarifResult): object {
  const uri = file.toWellFormed().split('/').map(encodeURIComponent).join('/');
  const start = line && line > 0 ? { startLine: line, ...(column && column > 0 ? { startColumn: column } : {}) } : {};
  return {
    physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region: { startLine: 1, ...start } },
  };
}

/** Makes fingerprints without line numbers, so that they survive moved lines. Equal results are numbered in order. */
function fingerprinter(): (result: SarifResult) => string {
  const seen = new Map<string, number>();
  return ({ ruleId, file, identity, message }) => {
    const key = JSON.stringify([ruleId, file, identity ?? message]);
    const hash = digestOf(key);
    const occurrence = (seen.get(hash) ?? 0) + 1;
    seen.set(hash, occurrence);
    return `${hash}:${occurrence}`;
  };
}

function baselineMarks(baselined: boolean | undefined): object {
  if (baselined === undefined) return {};
  return baselined
    ? { baselineState: 'unchanged', suppressions: [{ kind: 'external', justification: 'In the baseline' }] }
    : { baselineState: 'new', suppressions: [] };
}

function describeRule({ id, summary, description }: SarifRule): object {
  const long = description ? { fullDescription: messageOf(description), help: messageOf(description) } : {};
  return { id, shortDescription: messageOf(summary), ...long };
}

/** The text of a SARIF 2.1.0 log with one run. */
export function sarifLog({ tool, rules = [], results: all, errors = [] }: SarifInput): string {
  const results = all.length > MAX_RESULTS ? all.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, MAX_RESULTS) : all;
  const cut = `This log has the ${MAX_RESULTS} most urgent of ${all.length} results, since GitHub takes no more.`;
  const known = new Map(rules.map((rule) => [rule.id, rule]));
  for (const { ruleId: id } of results) if (!known.has(id)) known.set(id, { id, summary: id });
  const indexes = new Map([...known.keys()].map((id, index) => [id, index]));
  const fingerprintOf = fingerprinter();
  const run = {
    tool: { driver: { name: tool, semanticVersion: VERSION, rules: [...known.values()].map(describeRule) } },
    invocations: [
      {
        executionSuccessful: errors.length === 0,
        toolExecutionNotifications: [
          ...[...new Set(errors)].map((text) => ({ level: 'error', message: messageOf(text) })),
          ...(results === all ? [] : [{ level: 'warning', message: messageOf(cut) }]),
        ],
      },
    ],
    columnKind: 'utf16CodeUnits',
    results: results.map((result) => ({
      ruleId: result.ruleId,
      ruleIndex: indexes.get(result.ruleId),
      level: result.level,
      message: messageOf(result.message),
      locations: [locationOf(result)],
      partialFingerprints: { [`${tool}/v1`]: fingerprintOf(result) },
      ...baselineMarks(result.baselined),
    })),
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return jsonText(log);
}
