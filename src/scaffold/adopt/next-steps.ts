import { ADOPTED, type Answers, type CommandLine } from '../../../generators/model.ts';
import { cliInvocationOf } from '../../agents/install/invocation.ts';
import { shellWord } from '../../lib/text.ts';
import type { Install } from '../../model/install.ts';
import type { Draft } from '../../project/draft.ts';
import { commandsOfShape } from '../answers.ts';
import type { InitPlan } from '../options.ts';

const MISE_STEPS: readonly CommandLine[] = [
  ['mise', 'trust'],
  ['mise', 'install'],
];

function stepIn(directory: string, line: string): CommandLine {
  if (directory !== '.') return ['sh', '-c', `(cd ${shellWord(`./${directory}`)} && ${line})`];
  const [program = '', ...args] = line.split(' ');
  return /['"$]/.test(line) ? ['sh', '-c', line] : [program, ...args];
}

/** mise may be what provides the program, and a shell need not have activated it. */
const throughMise = (line: string): string => line.replace(/^(\w+=\S+ )?/, '$&mise exec -- ');

/**
 * Returns the install commands and the command that runs the checks. `installs` is what an adopted repository's targets
 * need. Without `isFull`, the rest is installed only where the draft changes a pin.
 */
export function nextSteps(
  draft: Draft,
  answers: Answers,
  isFull: boolean,
  installs: readonly Install[] = [],
): Pick<InitPlan, 'install' | 'check' | 'pinnedManager'> {
  const { files } = draft.toCreation();
  const changes = (...names: string[]): boolean =>
    files.some(({ path, action }) => names.includes(path) && action !== 'keep');
  // Every package manager finds a target's workspace when it runs in the target's directory.
  const packages = [{ root: '.', pm: answers.pm }, ...(answers.addTo ?? []).filter(({ root }) => root !== '.')];
  const edited = packages.flatMap(({ root, pm }): Install[] =>
    pm && (isFull || changes(root === '.' ? 'package.json' : `${root}/package.json`))
      ? [{ tool: pm, directory: root, commands: [`${pm} install`] }]
      : [],
  );
  if (answers.shape !== ADOPTED) {
    const steps = commandsOfShape(answers);
    const inTargets = edited.filter(({ directory }) => directory !== '.');
    return {
      ...steps,
      install: [...steps.install, ...inTargets.map((one) => stepIn(one.directory, `${one.tool} install`))],
    };
  }
  const isSame = (a: Install, b: Install): boolean => a.tool === b.tool && a.directory === b.directory;
  // A frozen install would refuse a package.json that `--add` has edited.
  const all = [
    ...installs.map((one) => (one.directory !== '.' && edited.find((other) => isSame(one, other))) || one),
    ...edited.filter((one) => !installs.some((other) => isSame(one, other))),
  ];
  const { check } = cliInvocationOf(draft, answers.pm);
  const hasOurPins = check.startsWith('mise ') || (answers.withoutMise === true && draft.has('mise.toml'));
  const needsMise =
    changes('mise.toml', '.mise.toml') || (isFull && hasOurPins) || all.some(({ tool }) => tool === 'mise');
  const steps = all.flatMap(({ tool, directory, commands }) =>
    commands.map((line) => stepIn(directory, needsMise && tool !== answers.pm ? throughMise(line) : line)),
  );
  return { install: [...(needsMise ? MISE_STEPS : []), ...steps], check: stepIn('.', check) };
}
