// What keeps a command from running hundreds of times a day on a developer's machine.
import { CANNOT_FAIL, isInProject } from './follow.ts';
import { isCheckName, isFixName, isFormatName } from './names.ts';
import { simpleStepsIn, type Step, type TaskNode } from './step.ts';

export const INSTALLS = 'it installs';
export const MIGRATES = 'it migrates or fills a database';
export const REWRITES = 'it rewrites files';

/** Each pattern matches a command's words, joined by spaces. */
const HAZARDS: readonly (readonly [reason: string, pattern: RegExp])[] = [
  [
    INSTALLS,
    /^(sudo|apt(-get)?|apk|brew|yum|dnf|choco|corepack|rustup|nvm|asdf|mise|conda|tox|nox|pre-commit|prek|hatch|virtualenv|husky)( |$)|^(npm|pnpm|yarn|bun)( -\S+)* (i|ci|add|link|update|upgrade|rebuild|dedupe|config|set)( |$)|^yarn( -\S+)*$|^\S+( -?-?[\w-]+){0,3} install(-deps)?( |$)|^(uv|poetry|pdm|pipenv) (sync|add|lock|venv|pip|python|config|tool)|^go (get|mod download)|^cargo (fetch|binstall)|^python\S* -m (venv|ensurepip)|^git (clone|submodule|fetch|pull)/,
  ],
  [
    'it deploys or publishes',
    /^(\S+ ){0,3}(\S*[/:_-])?(deploy|publish|release|upload)([:._-]\S*)?( |$)|^(codecov|coveralls|goveralls|semantic-release|release-it|goreleaser|vercel|netlify|wrangler (?!types)|firebase (?!emulators)|gh|gh-pages|aws|gcloud|az|kubectl|twine|chromatic|pkg-pr-new|ssh|scp|rsync|sonar-scanner)( |$)|^(git|docker) (push|commit|tag|login)|^(terraform|tofu|pulumi) (apply|destroy|up)|^helm upgrade/,
  ],
  [
    MIGRATES,
    /^(\S+ ){0,3}(\S*[/:_-])?(migrate|migration:\w+|seed|db push|loaddata|flush|createdb|dropdb)([:.]\S*)?( |$)|^(alembic|flask db) (upgrade|downgrade)|^drizzle-kit push|^(psql|mysql) |makemigrations(?!.* --(check|dry-run))/,
  ],
  [
    'it watches or serves, and never ends',
    / (--watch(All)?(=true)?|--ui|--inspect-brk\S*|--looponfail)( |$)|^(nodemon|watchexec|air|ptw|uvicorn|gunicorn|vite)$|^(nodemon|watchexec|ptw|uvicorn|gunicorn) |^(\S+ ){1,2}(watch|dev|serve|preview|runserver|open|start)( |$)/,
  ],
  [
    'it updates snapshots',
    / (-u|--?update(-?snapshots?)?|--snapshot-update|--test-update-snapshots|--bless)(=\S+)?( |$)/i,
  ],
  [
    REWRITES,
    / (--(fix|write|apply|in-place)(-\w+)?|-w)(=\S+)?( |$)|^go (mod (tidy(?!.* -diff)|vendor)|fix|fmt)|^sed .*-i|^git (add|checkout|switch|stash|reset|clean|restore|config|apply|merge|rebase)|^lint-staged/,
  ],
  ['it compares the work tree with the last commit', /^git (diff|diff-index|diff-files|status)/],
  ['it only writes a report', /^coverage (xml|html|json|lcov|erase)|^go tool cover .*-html|^(open|xdg-open) /],
];

const CHECKING_FLAG = /^(-c|-l|-d|(--)?(check|diff|dry-run|list-different|verify)\S*)$/;

/** A formatter that nothing tells to check will write. */
function formats({ words, route }: Step): boolean {
  const task = route.at(-1)?.name ?? '';
  const isFormatter = words.slice(0, 2).some(isFormatName) || (isFormatName(task) && !isCheckName(task));
  return isFixName(task) || (isFormatter && !words.some((word) => CHECKING_FLAG.test(word)));
}

function hazardOfStep(step: Step): string | undefined {
  if (step.notRun !== undefined) return step.notRun;
  if (!isInProject(step.directory)) return 'it runs outside the project';
  if (step.isDownloaded) return 'it downloads its program';
  const line = step.words.join(' ');
  return HAZARDS.find(([, pattern]) => pattern.test(line))?.[0] ?? (formats(step) ? REWRITES : undefined);
}

/** Why a step or a task must not run as it is written. */
export function hazardOf(node: TaskNode): string | undefined {
  const own = 'task' in node ? undefined : (node.notRun ?? (node.cannotFail ? CANNOT_FAIL : undefined));
  return own ?? simpleStepsIn(node).map(hazardOfStep).find(Boolean);
}

export const NEEDS_SERVICE = 'it needs a service';
export const NEEDS_BROWSER = 'it needs a browser';

const REQUIREMENTS: readonly (readonly [reason: string, pattern: RegExp])[] = [
  [
    NEEDS_BROWSER,
    /(^| )(playwright test|cypress run|wdio|testcafe|nightwatch|karma|ng (test|e2e)|wtr|web-test-runner|start-server-and-test|start-test|test-storybook|lhci|pa11y(-ci)?|backstop|detox|maestro|xvfb-run|--browser\S*)( |$)/,
  ],
  [
    NEEDS_SERVICE,
    /^(docker|docker-compose|podman|kind|supabase|wait-on|firebase emulators\S*|redis-server|pg_isready|curl|wget)( |$)/,
  ],
  [
    'it needs the network',
    /^(\S+ ){1,2}audit( |$)|^(pip-audit|govulncheck|snyk|safety|osv-scanner|audit-ci|lychee|ncu)( |$)|linkcheck/,
  ],
];

/** What a step or a task needs that a developer's machine may not have at hand. */
export function requirementOf(node: TaskNode): string | undefined {
  const lines = simpleStepsIn(node).map(({ words }) => words.join(' '));
  return REQUIREMENTS.find(([, pattern]) => lines.some((line) => pattern.test(line)))?.[0];
}
