import type { WeakeningKind } from '../../model/weakening.ts';
import type { ConfigFamily } from '../../tools/config-families.ts';
import type { SettingEdit, SettingValue, SettingWeakening } from '../../tools/facets.ts';

/** An edit, with what is known of the config around it. */
export interface EditInContext extends SettingEdit {
  readonly family: ConfigFamily;
  /** The edited key is an option of a rule that had no settings until now. */
  readonly isNewRule: boolean;
  /** Finds a file that the `before` globs cover and the `after` globs do not. */
  lostFile(before: readonly string[], after: readonly string[]): string | undefined;
}

/**
 * Returns the weakenings in an edit, or `undefined` to leave a key that it does not know to the next classifier. `name`
 * is the key's last segment, after `normalizeKey`.
 */
type Classifier = (edit: EditInContext, name: string) => readonly SettingWeakening[] | undefined;

/** Ranks the words that tools use for a rule's severity, from 0 for off. */
const LEVELS: Readonly<Record<string, number>> = Object.fromEntries(
  [
    'off allow none no false 0',
    'hint info information suggestion',
    'warn warning 1 basic',
    'error deny on yes true 2 standard',
    'forbid strict recommended all',
  ].flatMap((names, rank) => names.split(' ').map((name) => [name, rank])),
);
const [OFF, WARN, ERROR] = [0, 2, 3];

const RULE_KEY =
  /(^|\.)(rules|categories|lints|domains)\.|(^|\.)(severity|typeCheckingMode|report[A-Z]\w+|preset|linters\.default)$/;
/** A boolean that makes a tool stricter when it is on. */
const STRICT_SWITCH =
  /^(strict|alwaysstrict|no(implicit|unchecked|unused|fallthrough|property)|exactoptional|useunknown|check|typeaware|typecheck|enable|disallow|warn|deny|forbid|perfile$|(doc|auto)?tests?$|branch$|workspace$)/;
/** A boolean that makes a tool more lenient when it is on. */
const LAX_SWITCH =
  /^(nocheck|ignore|exclude|skip(?!blank|comments)|disable|suppress|dangerously|passwith|new$|allow(?!js|importing|synthetic|arbitrary))/;
/** A number that is a ceiling, so raising it is weaker. */
const LIMIT = /max|min|limit|threshold|complexity|length|failunder|^(lines|statements|count|retry|retries)$/;
/** A number that is a floor, such as for coverage, so lowering it is weaker. */
const FLOOR = /threshold|fail.?under/i;
/** A floor that is an expression, or an object that is spread over the floors. Neither can be compared. */
const COMPUTED_FLOOR = /threshold.*\.(lines|statements|functions|branches|break|\.\.\..+)$/i;
const EXCLUSION = /ignor(?!ewords)|exclu|disable|skip|omit|allow|except|norecurse|nolint/;
const FILE_LIST =
  /^(includes?|files|globs|members|defaultmembers|packages|workspaces|projects?|roots|ruledirs|mutate|path|test(match|paths)|collectcoveragefrom)$/;
const RULE_LIST =
  /^(|extends?|import|plugins|(extend)?(select|enable)|checks|basedonstyles|flagwords|deny|disallowed\w+|enableerrorcode|\.\.\..*)$/;
const FILTER = /^(testnamepattern|testregex|newfrom\w+|defaultfilter)$/;

const normalizeKey = (key: string): string => key.toLowerCase().replaceAll(/[-_]/g, '');
const without = (values: readonly SettingValue[], others: readonly SettingValue[]): string[] => {
  const known = new Set(others);
  return values.filter((value) => !known.has(value)).map(String);
};
const weakeningIf = (kind: WeakeningKind, change: string | false): SettingWeakening[] =>
  change ? [{ kind, change }] : [];

function describeChange(before: SettingValue | undefined, after: SettingValue | undefined): string {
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
  const assumedBefore = family.unnamedRules === 'warn' || name === 'default' ? WARN : ERROR;
  const assumedAfter = family.unnamedRules === 'error' || name === 'recommended' ? ERROR : OFF;
  const from = rankOf(was) ?? assumedBefore;
  const to = rankOf(now) ?? assumedAfter;
  return weakeningIf('rule', to < from && describeChange(was, now));
};

const toggle: Classifier = ({ before, after, isNewRule }, name) => {
  const [was, now] = [before.at(-1), after.at(-1)];
  if (typeof (now ?? was) !== 'boolean') return undefined;
  const isStrictOff = STRICT_SWITCH.test(name) && now !== true && was !== false;
  const isLaxOn = LAX_SWITCH.test(name) && now === true && !isNewRule;
  return weakeningIf('rule', (isStrictOff || isLaxOn) && describeChange(was, now));
};

const threshold: Classifier = ({ key, before, after, family, isNewRule }, name) => {
  const [was, now] = [before.at(-1), after.at(-1)];
  const change = describeChange(was, now);
  if (typeof was !== 'number' && typeof now !== 'number') {
    const isComputedFloor = family.floors && COMPUTED_FLOOR.test(key) && (was !== undefined || name.startsWith('...'));
    return isComputedFloor ? weakeningIf('threshold', change) : undefined;
  }
  // A number that became an expression cannot be compared, so it counts as weaker.
  const isNoLower = Number(now) >= Number(was);
  const isNoHigher = Number(now) <= Number(was);
  if (family.floors && FLOOR.test(key)) return weakeningIf('threshold', was !== undefined && !isNoLower && change);

  // In a config with floors, such as a test runner's, only the number of retries is a ceiling that matters.
  const isCeiling = LIMIT.test(name) && (!family.floors || name.startsWith('retr'));
  if (!isCeiling) return [];
  if (now === undefined) return weakeningIf('threshold', /warnings|threshold/.test(name) && change);
  // A new ceiling may be above the tool's default, unless its rule is new too.
  const mayBeRaised = was === undefined ? !isNewRule : !isNoHigher;
  return weakeningIf('threshold', mayBeRaised && change);
};

const isNegated = (value: SettingValue): boolean => /^[!-]/.test(String(value));
const positive = (values: readonly SettingValue[]): SettingValue[] => values.filter((value) => !isNegated(value));

const exclusion: Classifier = ({ key, before, after, isNewRule }) => {
  if (!EXCLUSION.test(normalizeKey(key))) return undefined;
  const kind = /path|pattern|dir|(^|\.)(extend)?(ignores?|exclude)$/.test(normalizeKey(key)) ? 'check' : 'rule';
  const newExclusions = isNewRule ? [] : positive(without(after, before));
  return [
    ...newExclusions.map((value): SettingWeakening => ({ kind, change: `now holds "${value}"` })),
    ...without(before, after).flatMap((value) => weakeningIf(kind, isNegated(value) && `lost "${value}"`)),
  ];
};

/** Returns the globs that a tool covers when its config gives no list of files. */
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
    const lost = after.some((value) => normalizeKey(String(value)) === 'all') ? [] : positive(without(before, after));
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

/** A filter, such as a pattern of test names, cannot be compared, so any new value counts as weaker. */
const filter: Classifier = ({ before, after }, name) => {
  if (!FILTER.test(name)) return undefined;
  return weakeningIf('check', after.length > 0 && describeChange(before.at(-1), after.at(-1)));
};

const toolSpecific: Classifier = (edit) => edit.family.classify?.(edit);

const CLASSIFIERS: readonly Classifier[] = [toolSpecific, level, toggle, threshold, filter, exclusion, inclusion];

/** Decides how an edit weakens its tool, going by the words that tools commonly use for their settings. */
export function classifyEdit(edit: EditInContext): readonly SettingWeakening[] {
  // The key of a spread, as in `...base.rules`, may hold dots of its own.
  const name = normalizeKey(/(?:^|\.)(\.\.\..*|[^.]*)$/.exec(edit.key)?.[1] ?? '');
  for (const classify of CLASSIFIERS) {
    const weakenings = classify(edit, name);
    if (weakenings) return weakenings;
  }
  return [];
}
