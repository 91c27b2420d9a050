import { parse, type ParseEntry } from 'shell-quote';

/** One command of a script, as the shell would start it. */
export interface ShellCommand {
  readonly env: Readonly<Record<string, string>>;
  /** A glob stays one word, unexpanded. */
  readonly words: readonly string[];
  /** It takes part in a pipe, a redirection, a substitution or a fallback, so its words do not say all that it does. */
  readonly opaque: boolean;
}

const SEPARATORS: ReadonlySet<string> = new Set(['&&', ';', '&']);
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const ENV_SETTERS: ReadonlySet<string> = new Set(['cross-env', 'env']);

const operatorOf = (entry: ParseEntry): string | undefined =>
  typeof entry !== 'string' && 'op' in entry && entry.op !== 'glob' ? entry.op : undefined;

function wordsOf(entry: ParseEntry): string[] {
  if (typeof entry === 'string') return [entry];
  return 'pattern' in entry ? [entry.pattern] : [];
}

function commandOf(entries: readonly ParseEntry[]): ShellCommand {
  const firstOperator = entries.findIndex((entry) => operatorOf(entry) !== undefined);
  const words = (firstOperator < 0 ? entries : entries.slice(0, firstOperator)).flatMap(wordsOf);
  const start = words.findIndex((word) => !ASSIGNMENT.test(word) && !ENV_SETTERS.has(word));
  const assignments = words.slice(0, start < 0 ? undefined : start).flatMap((word) => {
    const [, name, value = ''] = ASSIGNMENT.exec(word) ?? [];
    return name === undefined ? [] : [[name, value] as const];
  });
  // `a || true` only hides a failure of `a`.
  const hidesFailure = entries.slice(firstOperator).flatMap((entry) => operatorOf(entry) ?? wordsOf(entry));
  const isPlain = firstOperator < 0 || /^\|\| (true|exit 0|:)$/.test(hidesFailure.join(' '));
  return {
    env: Object.fromEntries(assignments),
    words: start < 0 ? [] : words.slice(start),
    opaque: !isPlain || start < 0 || words.some((word) => /[\0`]/.test(word)),
  };
}

/** The commands of a script, in order. */
export function commandsIn(script: string): ShellCommand[] {
  const groups: ParseEntry[][] = [[]];
  let entries: ParseEntry[];
  try {
    // A variable becomes a character that no script holds, which marks its word.
    entries = parse(script.replaceAll(/\r?\n/g, ';'), () => '\0');
  } catch {
    return [{ env: {}, words: [script], opaque: true }];
  }
  for (const entry of entries) {
    if (SEPARATORS.has(operatorOf(entry) ?? '')) groups.push([]);
    else groups.at(-1)?.push(entry);
  }
  return groups.filter((group) => group.some((entry) => wordsOf(entry).length > 0)).map(commandOf);
}
