// What keeps a command from running hundreds of times a day on a developer's machine.
import { isChore, isFilter } from './chores.ts';
import { CANNOT_FAIL, isInProject } from './follow.ts';
import { hasWord, isBuildName, isCheckName, isFixName, isFormatName } from './names.ts';
import { simpleStepsIn, type Step, type TaskNode, tasksIn } from './step.ts';
import { isCiTask, type Task } from './task.ts';

export const INSTALLS = 'it installs';
export const MIGRATES = 'it migrates or fills a database';
export const REWRITES = 'it rewrites files';
const DEPLOYS = 'it deploys or publishes';
const NEVER_ENDS = 'it watches or serves, and never ends';
const UPDATES_SNAPSHOTS = 'it updates snapshots';
export const CHANGES_THE_WORLD: ReadonlySet<string> = new Set([DEPLOYS, MIGRATES, UPDATES_SNAPSHOTS]);

/** Matches a command that has one of these among its first words, alone or in a script's name such as `db:seed.js`. */
const verb = (verbs: string): string => String.raw`^(\S+ ){0,3}([^\s-]\S*[/:])?(${verbs})([:._-]\S*)?( |$)`;
const program = (names: string): string => `^(${names})( |$)`;
const flag = (flags: string): string => String.raw` (${flags})(=\S+)?( |$)`;
const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'));

const SNAPSHOT_FLAG = anyOf(
  flag(
    String.raw`(?<!python\S* )-u|--?update(-?snapshots?|Snapshots?|-golden)?|--snapshot-update|--test-update-snapshots`,
  ),
  flag('--bless|--force-regen|--regen-all|--inline-snapshot=(create|fix|update|trim)\\S*'),
);
const SNAPSHOT_VARIABLE = /^(UPDATE(_?(SNAP|GOLDEN|EXPECT|FIXTURE|BASELINE)\w*)?|(SNAP|GOLDEN|INSTA)\w*_UPDATE|BLESS)$/;

/** Each pattern matches a command's words, joined by spaces. */
const HAZARDS: readonly (readonly [reason: string, pattern: RegExp])[] = [
  [
    INSTALLS,
    anyOf(
      program('sudo|apt(-get)?|apk|brew|yum|dnf|choco|corepack|rustup|nvm|asdf|mise|conda|virtualenv|husky'),
      program('tox|nox|pre-commit|prek|hatch'),
      program(String.raw`(npm|pnpm|yarn|bun)( -\S+)* (i|ci|add|link|update|upgrade|rebuild|dedupe|config|set)`),
      program('(uv|poetry|pdm|pipenv) (sync|add|lock|venv|pip|python|config|tool)'),
      program(String.raw`go (get|mod download)|cargo (fetch|binstall)|python\S* -m (venv|ensurepip)`),
      program('git (clone|submodule|fetch|pull)'),
      String.raw`^yarn( -\S+)*$`,
      verb('install'),
    ),
  ],
  [
    DEPLOYS,
    anyOf(
      verb('deploy|publish|release|upload|twine(?! check)'),
      program('codecov|coveralls|goveralls|semantic-release|goreleaser|chromatic|pkg-pr-new|sonar-scanner'),
      program('vercel|netlify|gh|gh-pages|aws|gcloud|az|kubectl|ssh|scp|rsync|helm upgrade'),
      program('(git|docker) (push|commit|tag|login)|(terraform|tofu|pulumi) (apply|destroy|up)'),
    ),
  ],
  [
    MIGRATES,
    anyOf(
      verb('migrate|migration:(run|up)|seed|db push|loaddata|flush|createdb|dropdb'),
      program('(alembic|flask db) (upgrade|downgrade)|drizzle-kit push|psql|mysql'),
      program(String.raw`\S+-migrate`),
      verb('db:(reset|drop|setup|create|prepare|test:prepare)'),
      'makemigrations(?!.* --(check|dry-run))',
    ),
  ],
  [
    NEVER_ENDS,
    anyOf(
      ' --watch(All)?(=true)?( |$)',
      flag('--ui|--inspect-brk|--looponfail'),
      program('nodemon|watchexec|air|ptw|uvicorn|gunicorn|playwright (codegen|show-\\w+)'),
      program(String.raw`\S+( [^\s-]\S*)? (watch|dev|serve|preview|runserver|open|start)`),
      '^vite$',
    ),
  ],
  [UPDATES_SNAPSHOTS, SNAPSHOT_FLAG],
  [
    REWRITES,
    anyOf(
      flag(String.raw`--((auto)?fix|write|apply|in-place)(-\w+)?|-w(?! \d)`),
      program('go (mod (tidy(?!.* -diff)|vendor)|fix|fmt)|lint-staged|sed'),
      program('git (add|checkout|switch|stash|reset|clean|restore|config|apply|merge|rebase)'),
    ),
  ],
  [
    'it measures, and checks nothing',
    anyOf(flag('-bench|-fuzz|--benchmark-only|--collect-only'), program('(cargo|vitest) bench')),
  ],
  ['it builds for another platform', /^cargo .* --target[= ]|^cross /],
  ['it compares the work tree with the last commit', anyOf(program('git (diff|diff-index|diff-files|status)'))],
  [
    'it only writes a report',
    anyOf(program('coverage (xml|html|json|lcov|erase)|open|xdg-open'), '^go tool cover .*-html'),
  ],
];

const ACTIONS: readonly (readonly [reason: string, isNamed: (name: string) => boolean])[] = [
  [INSTALLS, hasWord('(un)?install')],
  [DEPLOYS, (name) => hasWord('deploy|publish')(name) || (hasWord('release')(name) && !isBuildName(name))],
  [MIGRATES, hasWord('migrate|seed|(db|database).(reset|push|drop|setup|create)')],
  [NEVER_ENDS, hasWord('watch')],
  [UPDATES_SNAPSHOTS, hasWord('snap(shot)?s?.update|update.snap(shot)?s?')],
];

/** What a task's name says that it does, whatever its commands look like. `test:deploy` only tests the deployment. */
function actionOf(task: Task): string | undefined {
  if (isCiTask(task)) return undefined;
  const action = ACTIONS.find(([, isNamed]) => isNamed(task.name))?.[0];
  const isOnlySubject =
    task.name.split(/[^a-z]+/i).some(isCheckName) && !/^(install|deploy|publish|release|migrate)\b/.test(task.name);
  return isOnlySubject && action !== NEVER_ENDS && action !== UPDATES_SNAPSHOTS ? undefined : action;
}

/** Whether a test runner would rewrite what it compares with. `args` are those that it would get. */
export function updatesSnapshots({ env, ciEnv }: Step, args: readonly string[]): boolean {
  return (
    SNAPSHOT_FLAG.test(['', ...args].join(' ')) ||
    Object.entries({ ...ciEnv, ...env }).some(
      ([name, value]) => SNAPSHOT_VARIABLE.test(name) && !/^(0|false|no|none|off|)$/i.test(value),
    )
  );
}

const CHECKING_FLAG = /^(-c|-l|-d|(--)?(check|diff|dry-run|list-different|verify)\S*)$/;

/** A formatter that nothing tells to check will write. */
function formats({ words, route }: Step): boolean {
  const task = route.at(-1)?.name ?? '';
  const isFormatter = words.slice(0, 2).some(isFormatName) || (isFormatName(task) && !isCheckName(task));
  return isFixName(task) || (isFormatter && !words.some((word) => CHECKING_FLAG.test(word)));
}

/** A quoted word with spaces stays one word. */
const lineOf = ({ words }: Step): string => words.map((word) => word.replaceAll(/\s/g, '_')).join(' ');

function hazardOfStep(step: Step): string | undefined {
  if (step.notRun !== undefined) return step.notRun;
  if (!isInProject(step.directory)) return 'it runs outside the project';
  if (step.isDownloaded) return 'it downloads its program';
  const action = step.route.map(actionOf).findLast(Boolean);
  if (isChore(step) || isFilter(step)) return action;
  const line = lineOf(step);
  return (
    HAZARDS.find(([, pattern]) => pattern.test(line))?.[0] ??
    action ??
    (updatesSnapshots(step, []) ? UPDATES_SNAPSHOTS : undefined) ??
    (formats(step) ? REWRITES : undefined)
  );
}

/** Why a step or a task must not run as it is written. */
export function hazardOf(node: TaskNode): string | undefined {
  const own = 'task' in node ? undefined : (node.notRun ?? (node.cannotFail ? CANNOT_FAIL : undefined));
  return own ?? simpleStepsIn(node).map(hazardOfStep).find(Boolean) ?? tasksIn(node).map(actionOf).find(Boolean);
}

export const NEEDS_SERVICE = 'it needs a service';
export const NEEDS_BROWSER = 'it needs a browser';

const REQUIREMENTS: readonly (readonly [reason: string, pattern: RegExp])[] = [
  [
    NEEDS_BROWSER,
    anyOf(
      verb('playwright test|cypress run|ng (test|e2e)'),
      program('wdio|testcafe|nightwatch|karma|wtr|web-test-runner|start-server-and-test|start-test|test-storybook'),
      program('lhci|pa11y(-ci)?|backstop|detox|maestro|xvfb-run'),
      flag(String.raw`--browser(\.\w+)?`),
    ),
  ],
  [
    NEEDS_SERVICE,
    anyOf(
      program(
        String.raw`docker|docker-compose|podman|kind|supabase|wait-on|firebase emulators\S*|redis-server|pg_isready|curl|wget`,
      ),
    ),
  ],
  [
    'it needs the network',
    anyOf(verb('audit|linkcheck'), program('pip-audit|govulncheck|snyk|safety|osv-scanner|lychee|ncu')),
  ],
];

/** What a step or a task needs that a developer's machine may not have at hand. */
export function requirementOf(node: TaskNode): string | undefined {
  const lines = simpleStepsIn(node).map(lineOf);
  return REQUIREMENTS.find(([, pattern]) => lines.some((line) => pattern.test(line)))?.[0];
}
