import type { Delta } from '../delta.ts';

/** The tests that `init` and `generate` write, by name, and a pattern for the example code that they test. */
const STARTERS: readonly (readonly [tests: RegExp, code: RegExp])[] = [
  [/^(adds up the parts|refuses "%s")$/, /function parseDuration\(/],
  [/^(leaves out empty units|refuses %d)$/, /function formatDuration\(/],
  [/^reads back what it wrote for %d seconds$/, /function (parse|format)Duration\(/],
  [/^(carries minutes over into hours|gives zero for no durations)$/, /function total\(durations/],
  [/^(prints the total of its arguments|explains an argument that is no duration)$/, /\btotal\(process\.argv/],
  [/^(sets a timer|refuses the timer %j)$/, /const NewTimer =/],
  [/^adds time to the timer$/, /function Timer\(/],
  [/^prints its name$/, /\$\{describeApp\(\)\}/],
  [/^(gives its name|TestDescribe|gives_its_name)$/, /placeholder for the first thing that this/],
  [/^TestMake(RefusesPunctuation)?$/, /func Make\(text string\)/],
  [/^TestRun(PrintsTheSlug|NeedsText)$/, /slug\.Make\(strings\.Join/],
  [/^(keeps_digits_and_drops_spaces|refuses_punctuation)$/, /pub fn slugify\(/],
  [/^(prints_the_slug|fails_without_text)$/, /slugify\(&words\.join/],
  // What is left of a new app, which goes only with its whole folder.
  [/^(says that it is healthy)$/, /function createApp\(/],
  [/^(listens on this machine alone by default|refuses the port "%s")$/, /function readConfig\(/],
  [/^(finishes a request that is under way when it closes|drops a request that takes too long)$/, /function listen\(/],
  [/^serves until it gets a signal$/, /await listen\(/],
  [/^(renders the app into the page|says when the page has no place for the app)$/, /createRoot\(root\)/],
];

/**
 * Returns the deleted tests that are not excused. A starter's test is excused when its code went too, and each piece of
 * code that went excuses one test of each name.
 */
export function withoutStarterTests<Test extends { readonly name: string }>(
  gone: readonly Test[],
  delta: Delta,
): Test[] {
  const excused = new Set(
    [...Map.groupBy(gone, ({ name }) => name)].flatMap(([name, tests]) => {
      const code = STARTERS.find(([names]) => names.test(name))?.[1];
      if (!code) return [];
      const [before = 0, after = 0] = [delta.before, delta.after].map(
        (version) => [...delta.changed].filter((file) => code.test(version.text(file) ?? '')).length,
      );
      return tests.slice(0, Math.max(before - after, 0));
    }),
  );
  return gone.filter((test) => !excused.has(test));
}
