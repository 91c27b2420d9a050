/** Flags that only ever make a tool stricter, or change no verdict. */
const HARMLESS_FLAG =
  /^(--(strict|pedantic|deny-warnings|error-on-warnings|type-aware|coverage|all-targets|all-features|workspace|locked|verbose|color|no-color|max-warnings=0|report-unused-disable-directives|(deny|select|extend-select|enable)=.*)|-(race|v|D.*))$/;

/** Whether the later command line is sure to check no less: it keeps every word, and adds only paths or harmless flags. */
export function checksNoLess(before: readonly string[], after: readonly string[]): boolean {
  if (!before.every((word) => after.includes(word))) return false;
  const isOperand = (words: readonly string[], index: number): boolean =>
    /^[\w./*@][^;&|]*$/.test(words[index] ?? '') && !/^-[^=]*$/.test(words[index - 1] ?? '');
  // The first path that a tool is given narrows it; one more widens it.
  const hadOperands = before.some((_, index) => isOperand(before, index));
  return after.every(
    (word, index) =>
      before.includes(word) ||
      HARMLESS_FLAG.test(word) ||
      /^(-D|--deny)$/.test(after[index - 1] ?? '') ||
      (hadOperands && isOperand(after, index)),
  );
}

/** Like `checksNoLess`, for two lines of shell. The later one may chain more commands with `&&`. */
export function scriptChecksNoLess(before: string, after: string): boolean {
  const commandsIn = (line: string): string[][] => line.split('&&').map((command) => command.trim().split(/\s+/));
  const isKept = (command: string[]): boolean =>
    commandsIn(after).some(
      (other) => checksNoLess(command, other) && other.every((word) => command.includes(word) || word.startsWith('-')),
    );
  const escapes = (line: string): number => line.match(/[;|#]|\bexit\b/g)?.length ?? 0;
  return commandsIn(before).every(isKept) && escapes(after) <= escapes(before);
}
