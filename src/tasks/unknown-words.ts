// A known tool keeps its check, and so its baseline, when only some of its words cannot be known.
import type { Step } from './step.ts';
import { usesIn } from './tool-uses.ts';

const LISTS_FILES = /^"?(\$\(|`)\s*(find|git ls-files|go list) /;

const isUnknown = (word: string = ''): boolean => /[$`]/.test(word);
const isFlag = (word: string = ''): boolean => word.startsWith('-');
const takesNext = (word: string = ''): boolean => isFlag(word) && !word.includes('=');

function withWords(step: Step, words: readonly string[]): Step | undefined {
  const plain = { ...step, words, isOpaque: false, needsScript: false };
  return !words.some(isUnknown) && usesIn(plain).length > 0 ? plain : undefined;
}

/** A linter that is given a listing checks the whole directory. The baseline takes what the listing left out. */
function withoutListing(step: Step): Step | undefined {
  const rest = step.words.filter((word) => !LISTS_FILES.test(word));
  const whole =
    rest.length < step.words.length ? (withWords(step, rest) ?? withWords(step, [...rest, '.'])) : undefined;
  return whole && usesIn(whole).every(({ adapter }) => adapter?.baseline) ? whole : undefined;
}

/** CI and tox pass values that only they have, such as a shard, and their tasks cannot run as written. */
function withoutOptions(step: Step): Step | undefined {
  const task = step.route.at(-1);
  if (!task || task.start || task.kind === 'package') return undefined;
  const isKept = (word: string, index: number, all: readonly string[]): boolean => {
    if (isUnknown(word)) return !isFlag(word) && !takesNext(all[index - 1]);
    return !(takesNext(word) && isUnknown(all[index + 1]) && !isFlag(all[index + 1]));
  };
  return withWords(step, step.words.filter(isKept));
}

export function withoutUnknownWords(step: Step): Step {
  return (step.isOpaque ? (withoutListing(step) ?? withoutOptions(step)) : undefined) ?? step;
}
