import type { WeakeningKind } from '../../model/weakening.ts';
import type { Family } from '../../tools/config-families.ts';
import type { SettingEdit, SettingValue, SettingWeakening } from '../../tools/facets.ts';

/** An edit, with what is known of the config around it. */
export interface EditInContext extends SettingEdit {
  readonly family: Family;
  /** It belongs to a rule that had no settings until now. */
  readonly isNewRule: boolean;
  /** A file, if any, that the first globs cover and the second do not. */
  lostFile(before: readonly string[], after: readonly string[]): string | undefined;
}

/** `undefined` when the key is not one that it knows. */
type Classifier = (edit: EditInContext, name: string) => readonly SettingWeakening[] | undefined;

const LEVELS: Readonly<Record<string, number>> = Object.fromEntries(
  [
    'off allow none no false 0',
    'hint info information suggestion',
    'warn warning 1 basic',
    'error deny on yes true 2 standard',
    'forbid strict recommended all',
  ].flatMap((names, rank) => names.split(' ').map((name) => [name, rank])),
);
const [WARN, ERROR] = [2, 3];

const RULE_KEY =
  /(^|\.)(rules|categories|lints|domains)\.|(^|\.)(severity|typeCheckingMode|report[A-Z]\w+|preset|linters\.default)$/;
const STRICT_SWITCH =
  /^(strict|alwaysstrict|no(implicit|unchecked|unused|fallthrough|property)|exactoptional|useunknown|check|typeaware|typecheck|enable|disallow|warn|deny|forbid|perfile$|(doc|auto)?tests?$|branch$|workspace$)/;
const LAX_SWITCH =
  /^(nocheck|ignore|exclude|skip(?!blank|comments)|disable|suppress|dangerously|passwith|new$|allow(?!js|importing|synthetic|arbitrary))/;
const LIMIT = /max|min|limit|threshold|complexity|length|failunder|^(lines|statements|count|retry|retries)$/;
const FLOOR = /threshold|fail.?under/i;
/** A floor that is an expression, or an object that is spread over the floors. Neither can be compared. */
const COMPUTED_FLOOR = /threshold.*\.(lines|statements|functions|branches|break|\.\.\..+)$/i;
const EXCLUSION = /ignor(?!ewords)|exclu|disable|skip|omit|allow|except|norecurse|nolint/;
const FILE_LIST =
  /^(includes?|files|globs|members|defaultmembers|packages|workspaces|projects?|roots|ruledirs|mutate|path|test(match|paths)|collectcoveragefrom)$/;
const RULE_LIST =
  /^(|extends?|import|plugins|(extend)?(select|enable)|checks|basedonstyles|flagwords|deny|disallowed\w+|enableerrorcode|\.\.\..*)$/;
const FILTER = /^(testnamepattern|testregex|newfrom\w+|defaultfilter)$/;

const squash = (key: string): string => key.toLowerCase().replaceAll(/[-_]/g, '');
const without = (values: readonly SettingValue[], others: readonly SettingValue[]): string[] => {
  const known = new Set(others);
  return values.filter((value) => !known.has(value)).map(String);
};
const weakeningIf = (kind: WeakeningKind, change: string | false): SettingWeakening[] =>
  change ? [{ kind, change }] : [];

function transition(before: SettingValue | undefined, after: SettingValue | undefined): string {
  if (after === undefined) return `was ${before}, and is gone`;
  return before === undefined ? `was set to ${after}` : `went from ${before} to ${after}`;
}

const rankOf = (value: SettingValue | undefined): number | undefined =>
  Object.hasOwn(LEVELS, String(value).toLowerCase()) ? LEVELS[String(value).toLowerCase()] : undefined;

const level: Classifier = ({ key, before, after, family }, name) => {
  const [was, now] = [before.at(-1), after.at(-1)];
  const isOption = /(^|\.)rules\.[^.]+\./.test(key) && typeof (now ?? was) !== 'string' && name !== 'recommended';
  const isRule = (RULE_KEY.test(key) && !isOption) || family.ruleKeys?.test(key);
  if (!isRule || rankOf(now ?? was) === undefined) return undefined;
  // A rule that the config did not name may have been an error, and one that it no longer names may be off.
  const from = rankOf(was) ?? (family.unnamedRules === 'warn' || name === 'default' ? WARN : ERROR);
  const to = rankOf(now) ?? (family.unnamedRules === 'error' || name === 'recommended' ? ERROR : 0);
  return weakeningIf('rule', to < from && transition(was, now));
};

const toggle: Classifier = ({ before, after, isNewRule }, name) => {
  const [was, now] = [before.at(-1), after.at(-1)];
  if (typeof (now ?? was) !== 'boolean') return undefined;
  const isStrictOff = STRICT_SWITCH.test(name) && now !== true && was !== false;
  const isLaxOn = LAX_SWITCH.test(name) && now === true && !isNewRule;
  return weakeningIf('rule', (isStrictOff || isLaxOn) && transition(was, now));
};

const threshold: Classifier = ({ key, before, after, family, isNewRule }, name) => {
  const [was, now] = [before.at(-1), after.at(-1)];
  const change = transition(was, now);
  if (typeof was !== 'number' && typeof now !== 'number') {
    const isComputedFloor = family.floors && COMPUTED_FLOOR.test(key) && (was !== undefined || name.startsWith('...'));
    return isComputedFloor ? weakeningIf('threshold', change) : undefined;
  }
  // A number that became an expression cannot be compared, so it counts as weaker.
  if (family.floors && FLOOR.test(key))
    return weakeningIf('threshold', was !== undefined && !(Number(now) >= Number(was)) && change);
  if (!LIMIT.test(name) || (family.floors && !name.startsWith('retr'))) return [];
  if (now === undefined) return weakeningIf('threshold', /warnings|threshold/.test(name) && change);
  return weakeningIf('threshold', (was === undefined ? !isNewRule : !(Number(now) <= Number(was))) && change);
};

const isNegated = (value: SettingValue): boolean => /^[!-]/.test(String(value));
const positive = (values: readonly SettingValue[]): SettingValue[] => values.filter((value) => !isNegated(value));

const exclusion: Classifier = ({ key, before, after, isNewRule }) => {
  if (!EXCLUSION.test(squash(key))) return undefined;
  const kind = /path|pattern|dir|(^|\.)(extend)?(ignores?|exclude)$/.test(squash(key)) ? 'check' : 'rule';
  const grown = isNewRule ? [] : positive(without(after, before));
  return [
    ...grown.map((value): SettingWeakening => ({ kind, change: `now holds "${value}"` })),
    ...without(before, after).flatMap((value) => weakeningIf(kind, isNegated(value) && `lost "${value}"`)),
  ];
};

/** What a tool covers until a list of files says otherwise. */
function coveredByDefault({ key, family }: EditInContext, name: string): readonly string[] {
  if (/^(members|packages|workspaces|path|ruledirs|projects?)$/.test(name)) return [];
  if (/^(test\.include|test(Match|paths)|roots)$/.test(key)) return ['**/*.{test,spec}.*', '**/{test_*,*_test}.py'];
  return family.coversByDefault ?? ['**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,go,rs,py}'];
}

const inclusion: Classifier = (edit, name) => {
  const { before, after, key } = edit;
  const isFileList = FILE_LIST.test(name) && (name !== 'path' || key.startsWith('references'));
  if (!isFileList && !RULE_LIST.test(name)) return undefined;
  const kind = isFileList ? 'check' : 'rule';
  const negations = without(after, before).flatMap((value) =>
    weakeningIf(kind, isNegated(value) && `now holds "${value}"`),
  );
  if (!isFileList) {
    const lost = after.some((value) => squash(String(value)) === 'all') ? [] : positive(without(before, after));
    return [...negations, ...lost.map((value): SettingWeakening => ({ kind, change: `lost "${value}"` }))];
  }
  // A workspace always has its root.
  const named = (values: readonly SettingValue[]): string[] =>
    positive(values)
      .map(String)
      .filter((glob) => name !== 'packages' || glob !== '.');
  const globs = (values: readonly SettingValue[]): readonly string[] =>
    named(values).length > 0 ? named(values) : coveredByDefault(edit, name);
  const file = edit.lostFile(globs(before), globs(after));
  return [...negations, ...weakeningIf(kind, file !== undefined && `no longer covers ${file}`)];
};

/** Any change to one of these may select less. */
const filter: Classifier = ({ before, after }, name) => {
  if (!FILTER.test(name)) return undefined;
  return weakeningIf('check', after.length > 0 && transition(before.at(-1), after.at(-1)));
};

const byTool: Classifier = (edit) => edit.family.classify?.(edit);

const CLASSIFIERS: readonly Classifier[] = [byTool, level, toggle, threshold, filter, exclusion, inclusion];

/** How an edit weakens its tool, going by the words that tools commonly use for their settings. */
export function classifyEdit(edit: EditInContext): readonly SettingWeakening[] {
  const name = squash(/(?:^|\.)(\.\.\..*|[^.]*)$/.exec(edit.key)?.[1] ?? '');
  for (const each of CLASSIFIERS) {
    const weakenings = each(edit, name);
    if (weakenings) return weakenings;
  }
  return [];
}
