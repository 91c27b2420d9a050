/** Flags that only ever make a tool stricter, or change no verdict. */
const HARMLESS_FLAG =
  /^(--(strict|pedantic|deny-warnings|error-on-warnings|type-aware|coverage|all-targets|all-features|workspace|locked|verbose|color|no-color|max-warnings=0|report-unused-disable-directives|(deny|select|extend-select|enable)=.*)|-(race|v|D.*))$/;

/** Whether the word at `index` looks like a path or a glob, and is not the value of the flag before it. */
function isOperand(words: readonly string[], index: number): boolean {
  const looksLikePath = /^[\w./*@][^;&|]*$/.test(words[index] ?? '');
  const followsFlag = /^-[^=]*$/.test(words[index - 1] ?? '');
  return looksLikePath && !followsFlag;
}

/** Whether the later command line is sure to check no less: it keeps every word, and adds only paths or harmless flags. */
export function checksNoLess(before: readonly string[], after: readonly string[]): boolean {
  if (!before.every((word) => after.includes(word))) return false;
  // The first path that a tool is given narrows it; one more widens it.
  const hadOperands = before.some((_, index) => isOperand(before, index));
  return after.every((word, index) => {
    if (before.includes(word) || HARMLESS_FLAG.test(word)) return true;
    const isDeniedLint = /^(-D|--deny)$/.test(after[index - 1] ?? '');
    return isDeniedLint || (hadOperands && isOperand(after, index));
  });
}

/** Like `checksNoLess`, but the only words that may be added are flags. */
export function addsOnlyHarmlessFlags(before: readonly string[], after: readonly string[]): boolean {
  return checksNoLess(before, after) && after.every((word) => before.includes(word) || word.startsWith('-'));
}

const commandsIn = (line: string): string[][] => line.split('&&').map((command) => command.trim().split(/\s+/));

/** Counts the shell syntax that can hide a command's failure: `;`, `|`, a comment or `exit`. */
const countFailureMasks = (line: string): number => line.match(/[;|#]|\bexit\b/g)?.length ?? 0;

/** Like `checksNoLess`, for two lines of shell. The later one may chain more commands with `&&`. */
export function scriptChecksNoLess(before: string, after: string): boolean {
  const newCommands = commandsIn(after);
  const isKept = (command: string[]): boolean => newCommands.some((other) => addsOnlyHarmlessFlags(command, other));
  return commandsIn(before).every(isKept) && countFailureMasks(after) <= countFailureMasks(before);
}
