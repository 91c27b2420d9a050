import { shellLine } from '../lib/text.ts';
import type { Step } from '../tasks/step.ts';
import type { SetAside } from './candidate.ts';
import type { FoundCheck } from './found-check.ts';

/** What runs or installs the checks, and is not needed once their commands are taken out. */
const RUNNERS = /^(pip|wheel|setuptools|tox.*|nox|pre-commit|prek|poetry|uv|hatch|codecov|coveralls|virtualenv)\b/;

function installedBy({ words, isOpaque }: Step): string[] {
  const start = words.indexOf('install');
  if (isOpaque || !/^pip3?$/.test(words[start - 1] ?? '')) return [];
  const args = words.slice(start + 1);
  return args.flatMap((arg, index) => {
    const flag = args[index - 1] ?? '';
    if (/^(-[re]|--(requirement|editable|group))$/.test(flag)) return shellLine([flag, arg]);
    const isValue = /^(-[cfi]|--(constraint|.*url|find-links|python|upgrade-strategy))$/.test(flag);
    return arg.startsWith('-') || isValue || RUNNERS.test(arg) ? [] : arg;
  });
}

/** What tox, pre-commit and CI install for these checks. Only the first of two versions of a package counts. */
export function requirementsOf(
  checks: readonly FoundCheck[],
  setAside: readonly SetAside[],
  directory: string,
): string[] {
  const tasks = new Set(checks.flatMap(({ candidate }) => candidate?.steps.flatMap(({ route }) => route) ?? []));
  const installs = setAside.filter(
    ({ step }) => step.directory === directory && step.route.every((task) => tasks.has(task)),
  );
  const all = [
    ...[...tasks].flatMap(({ requirements = [] }) => requirements),
    ...installs.flatMap(({ step }) => installedBy(step)),
  ];
  const byPackage = Map.groupBy(
    all,
    (requirement) => /^\w[\w.-]*(\[.*\])?/.exec(requirement)?.[0].toLowerCase() ?? requirement,
  );
  return [...byPackage.values()].flatMap((same) => same.find((each) => each.includes('==')) ?? same[0] ?? []);
}
