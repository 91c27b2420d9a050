import type { Delta } from '../delta.ts';
import type { Pairing } from '../../lib/pairing.ts';
import { readBody } from './assertions.ts';
import type { LocatedTest } from './scan.ts';

/** Calls that every test makes, and that say nothing of what it tests. */
const OF_THE_RUNNER =
  /^(expect|assert|require|t|vi|jest|pytest|self\.assert|len|str|vec!|format!|Ok|Some|Err)(\b|_|(?=[A-Z])|$)/;
const LITERAL = /(?<![\w.])\d[\d._]*|(?<=["'`])[^"'`\n]+(?=["'`][,)\]};\s])/g;

const TABLE = /\.(each|for)\b|\bparametrize\b|#\[(test_)?case\b|\bfor\b/;
const TABLE_LENGTH = 4000;

/** A test's source from the blank line above it, so with its decorators or attributes. */
const declarationOf = ({ offset, end }: LocatedTest, text: string): string =>
  text.slice(text.lastIndexOf('\n\n', offset) + 1, end);

/** The functions that a test calls, and how many of its assertions can fail. */
function summaryOf({ file, body }: LocatedTest): { subjects: string[]; assertions: number } {
  const called = body.match(/(?<![\w.])[A-Za-z_$][\w$.]*!?(?=\()/g) ?? [];
  return {
    subjects: [...new Set(called)].filter(
      (name) => !OF_THE_RUNNER.test(name) && !/^(if|for|while|func|async|function)$/.test(name),
    ),
    assertions: readBody(file, body).assertions.filter(({ strictness }) => strictness !== 'constant').length,
  };
}

/**
 * Returns the tests that are gone, without those that live on in another form. A test that was renamed and edited has
 * a new one in its file that calls the same code. Tests that were folded into a table share one, and keep their values.
 */
export function withoutRewritten({ gone, added, pairs }: Pairing<LocatedTest>, delta: Delta): LocatedTest[] {
  const edited = pairs.flatMap(([was, now]) => (was.body === now.body ? [] : [now]));
  const heirs = Map.groupBy(
    gone.length > 0 ? [...added, ...edited].filter(({ state }) => state === 'runs') : [],
    ({ file }) => file,
  );
  const summaries = new Map([...heirs.values()].flat().map((test) => [test, summaryOf(test)]));
  const free = new Set(added);
  const isRewritten = (test: LocatedTest): boolean => {
    const file = delta.moved(test.file);
    const { subjects, assertions } = summaryOf(test);
    const alike = (heirs.get(file) ?? []).filter((heir) => {
      const summary = summaries.get(heir);
      const shared = subjects.filter((name) => summary?.subjects.includes(name)).length;
      return shared > 0 && 2 * shared >= subjects.length && (assertions === 0 || summary?.assertions !== 0);
    });
    const text = delta.after.text(file) ?? '';
    const old = declarationOf(test, delta.before.text(test.file) ?? '');
    // A test that is a table already has its values above its body.
    const values = test.body.match(LITERAL) ?? (TABLE.test(old) ? old.match(LITERAL) : null) ?? [];
    const keepsValues = (heir: LocatedTest): boolean => {
      // A table of cases is in the test's declaration, or just above it.
      const around = new Set(text.slice(Math.max(0, heir.offset - TABLE_LENGTH), heir.end).match(LITERAL));
      return values.every((value) => around.has(value));
    };
    const isTable = (heir: LocatedTest): boolean => TABLE.test(declarationOf(heir, text));
    const tables = alike.filter(isTable);
    if (values.length > 0 && tables.some(keepsValues)) return true;
    const heir = alike.find(
      (each) => free.has(each) && (!tables.includes(each) || values.length === 0 || TABLE.test(old)),
    );
    return heir !== undefined && free.delete(heir);
  };
  return gone.filter((test) => !isRewritten(test));
}
