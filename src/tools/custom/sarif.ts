import { unescape } from 'node:querystring';
import { fileURLToPath } from 'node:url';

import * as z from 'zod/mini';

import { parseJson } from '../shared/parsing.ts';
import { type CustomReport, type ReportedFinding, withoutBanner } from './report.ts';

const text = z.nullish(z.string());
const index = z.nullish(z.number());
const listOf = <Item extends z.ZodMiniType>(item: Item): z.ZodMiniOptional<z.ZodMiniNullable<z.ZodMiniArray<Item>>> =>
  z.nullish(z.array(item));

const ArtifactLocation = z.object({ uri: text, uriBaseId: text, index });
const Message = z.object({ text, markdown: text, id: text, arguments: listOf(z.string()) });
const Notifications = listOf(z.object({ level: text, message: Message }));

const Result = z.object({
  ruleId: text,
  ruleIndex: index,
  rule: z.nullish(z.object({ id: text })),
  kind: text,
  level: text,
  baselineState: text,
  message: Message,
  suppressions: listOf(z.object({ status: text })),
  locations: listOf(
    z.object({
      physicalLocation: z.nullish(
        z.object({
          artifactLocation: z.nullish(ArtifactLocation),
          region: z.nullish(z.object({ startLine: index, startColumn: index })),
        }),
      ),
    }),
  ),
});

const Rule = z.object({
  id: z.string(),
  defaultConfiguration: z.nullish(z.object({ level: text })),
  messageStrings: z.nullish(z.record(z.string(), z.object({ text }))),
});

const Run = z.object({
  tool: z.object({ driver: z.object({ rules: listOf(Rule) }) }),
  // By the standard, a run without this list is one in which the tool failed.
  results: z.array(Result),
  artifacts: listOf(z.object({ location: z.nullish(ArtifactLocation) })),
  originalUriBaseIds: z.nullish(z.record(z.string(), ArtifactLocation)),
  invocations: listOf(
    z.object({
      executionSuccessful: z.nullish(z.boolean()),
      toolExecutionNotifications: Notifications,
      toolConfigurationNotifications: Notifications,
    }),
  ),
});

const Log = z.object({ runs: z.array(Run).check(z.minLength(1)) });

type ReportedRun = z.infer<typeof Run>;
type ReportedResult = z.infer<typeof Result>;

/** Bases may refer to each other in a circle. */
const MAX_BASES = 8;

function pathOf(location: z.infer<typeof ArtifactLocation>, run: ReportedRun): string | undefined {
  let { uri, uriBaseId } = location.uri ? location : (run.artifacts?.[location.index ?? -1]?.location ?? {});
  if (!uri) return undefined;
  for (let depth = 0; uriBaseId && !/^(file:|\/)/.test(uri) && depth < MAX_BASES; depth += 1) {
    const base: z.infer<typeof ArtifactLocation> | undefined = run.originalUriBaseIds?.[uriBaseId];
    uri = (base?.uri ?? '') + uri;
    uriBaseId = base?.uriBaseId;
  }
  // Many tools write a plain path, whose `%` is no escape. `unescape` leaves that alone.
  return uri.startsWith('file:/') ? fileURLToPath(uri) : unescape(uri);
}

function messageOf(message: z.infer<typeof Message>, rule?: z.infer<typeof Rule>): string {
  const template = message.text ?? message.markdown ?? rule?.messageStrings?.[message.id ?? '']?.text ?? message.id;
  const values = message.arguments;
  return (values ? template?.replaceAll(/\{(\d+)\}/g, (all, at) => values[Number(at)] ?? all) : template) ?? '';
}

function isFinding({ kind, baselineState, suppressions }: ReportedResult): boolean {
  const isSuppressed = suppressions?.some(({ status }) => (status ?? 'accepted') === 'accepted');
  return !isSuppressed && baselineState !== 'absent' && kind !== 'pass' && kind !== 'notApplicable';
}

function diagnosticsOf(run: ReportedRun): ReportedFinding[] {
  const rules = run.tool.driver.rules ?? [];
  const rulesById = new Map(rules.map((rule) => [rule.id, rule]));
  return run.results.filter(isFinding).map((result) => {
    const id = result.ruleId ?? result.rule?.id;
    const rule = id ? rulesById.get(id) : rules[result.ruleIndex ?? -1];
    const { artifactLocation, region } = result.locations?.[0]?.physicalLocation ?? {};
    return {
      file: artifactLocation ? pathOf(artifactLocation, run) : undefined,
      line: region?.startLine ?? undefined,
      column: region?.startColumn ?? undefined,
      rule: id ?? rule?.id,
      severity: result.level ?? rule?.defaultConfiguration?.level ?? undefined,
      message: messageOf(result.message, rule),
    };
  });
}

function failuresOf({ invocations }: ReportedRun): string[] {
  return (invocations ?? []).flatMap((invocation) => {
    const notifications = [invocation.toolConfigurationNotifications, invocation.toolExecutionNotifications].flat();
    const errors = notifications.flatMap((each) => (each?.level === 'error' ? [messageOf(each.message)] : []));
    return invocation.executionSuccessful === false ? [...errors, 'its report says so'] : errors;
  });
}

export function parseSarif(output: string): CustomReport {
  const { runs } = parseJson(withoutBanner(output, /^\{/m), Log);
  return { diagnostics: runs.flatMap(diagnosticsOf), failure: runs.flatMap(failuresOf)[0] };
}
