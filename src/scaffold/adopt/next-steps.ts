import { ADOPTED, type Answers, type CommandLine } from '../../../generators/model.ts';
import { cliInvocationOf } from '../../agents/install/invocation.ts';
import { shellWord } from '../../lib/text.ts';
import type { Language } from '../../model/slots.ts';
import type { Draft } from '../../project/draft.ts';
import { commandsOfShape } from '../answers.ts';
import type { InitPlan } from '../options.ts';

/** The commands that download a language's dependencies, which a check never does. */
const FETCH_COMMANDS: Readonly<Partial<Record<Language, CommandLine>>> = {
  go: ['go', 'mod', 'download'],
  rust: ['cargo', 'fetch'],
};

/** Returns the install commands that the draft's edits need, and the command that runs the checks. */
export function nextSteps(
  draft: Draft,
  answers: Answers,
  installs: boolean,
): Pick<InitPlan, 'install' | 'check' | 'pinnedManager'> {
  const { files } = draft.toCreation();
  const changes = (...names: string[]): boolean =>
    files.some(({ path, action }) => names.includes(path) && action !== 'keep');
  // Every package manager finds a target's workspace when it runs in the target's directory.
  const inTargets = (answers.addTo ?? []).flatMap(({ root, pm }): CommandLine[] =>
    pm && root !== '.' && (installs || changes(`${root}/package.json`))
      ? [['sh', '-c', `cd ${shellWord(`./${root}`)} && ${pm} install`]]
      : [],
  );
  if (answers.shape !== ADOPTED) {
    const steps = commandsOfShape(answers);
    return { ...steps, install: [...steps.install, ...inTargets] };
  }
  const { pm } = answers;
  const byManager: CommandLine[] = pm && (installs || changes('package.json')) ? [[pm, 'install']] : [];
  const needsMise = changes('mise.toml', '.mise.toml') || (installs && !pm && draft.has('mise.toml'));
  const byMise: CommandLine[] = needsMise
    ? [
        ['mise', 'trust'],
        ['mise', 'install'],
      ]
    : [];
  const fetch =
    draft.has('go.mod') || draft.has('go.work') || draft.has('Cargo.toml') ? FETCH_COMMANDS[answers.lang] : undefined;
  const byLanguage: CommandLine[] = fetch && needsMise ? [['mise', 'exec', '--', ...fetch]] : [];
  const [program = 'checkride', ...args] = cliInvocationOf(draft, pm).check.split(' ');
  return { install: [...byMise, ...byLanguage, ...byManager, ...inTargets], check: [program, ...args] };
}
