import { ADOPTED, type Answers, type CommandLine } from '../../../generators/model.ts';
import { FETCH_COMMANDS } from '../../../generators/shapes/adopted.ts';
import { spellingOf } from '../../hooks/spelling.ts';
import type { Draft } from '../../repo/draft.ts';
import { stepsOf } from '../new-project.ts';
import type { InitPlan } from '../options.ts';

/** The install that the edits call for, and the daily command. */
export function nextSteps(
  draft: Draft,
  answers: Answers,
  installs: boolean,
): Pick<InitPlan, 'install' | 'check' | 'pinnedManager'> {
  if (answers.shape !== ADOPTED) return stepsOf(answers);
  const { files } = draft.toCreation();
  const changes = (...names: string[]): boolean =>
    files.some(({ path, action }) => names.includes(path) && action !== 'keep');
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
  const [program = 'checkride', ...args] = spellingOf(draft, pm).check.split(' ');
  return { install: [...byMise, ...byLanguage, ...byManager], check: [program, ...args] };
}
