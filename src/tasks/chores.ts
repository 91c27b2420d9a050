import { simpleStepsIn, type Step, type TaskNode } from './step.ts';

const CHORE =
  /^(echo|printf|exit|return|true|:|set|shopt|unset|trap|source|\.|popd|pwd|ls|cat|which|type|command|sleep|wait|date|env|printenv|clear|shift|read|tput|id|whoami|hostname)$/;
const FILE_CHORE = /^(rm|rimraf|del-cli|mkdir|cp|mv|ln|touch|chmod|shx|tar|unzip)$/;
const FILTER =
  /^(test|\[|false|e?grep|rg|diff|cmp|tee|head|tail|sort|uniq|wc|cut|tr|awk|sed|find|dirname|basename|uname|nproc)$/;

/** Whether the step does no work that a check could miss. Starting checkride is such a step. */
export function isChore({ words }: Pick<Step, 'words'>): boolean {
  const [program = '', verb = ''] = words;
  const isCheckride = words.slice(0, 4).some((word) => /(^|\/)checkride(\.m?js)?$/.test(word));
  return (
    CHORE.test(program) ||
    isCheckride ||
    (words.length === 2 && /^(--version|-V|version)$/.test(verb)) ||
    `${program} ${verb}` === 'go env'
  );
}

export function isFileChore(node: TaskNode): boolean {
  const working = simpleStepsIn(node).filter((step) => !isChore(step));
  return working.length > 0 && working.every(({ words }) => FILE_CHORE.test(words[0] ?? ''));
}

/** Whether the step only tests or reshapes what the commands around it print. */
export function isFilter({ words: [program = '', ...args] }: Pick<Step, 'words'>): boolean {
  const acts = args.some(
    (arg) => /^(-exec(dir)?|-delete|--in-place)$/.test(arg) || (program === 'sed' && arg.startsWith('-i')),
  );
  return (
    (FILTER.test(program) && !acts) ||
    /^(git (ls-files|rev-parse|grep|describe)|go list)$/.test(`${program} ${args[0]}`)
  );
}

export function isCondition(step: Step): boolean {
  return simpleStepsIn(step).every((part) => isChore(part) || isFilter(part));
}

/** Whether a statement of chores and filters is itself a check, as `! grep -r TODO src` is. */
export function canFailByItself({ text, parts }: Step): boolean {
  const exits = parts.some(({ words: [program, code] }) => program === 'false' || (program === 'exit' && code !== '0'));
  // A test for a program only explains a failure that would come anyway.
  if (parts.some(({ words: [program = ''] }) => /^(command|which|type)$/.test(program))) return false;
  return exits || /^(!|test |\[)/.test(text);
}
