import { test } from 'vitest';

import { project } from '../../test/support/project.ts';
import { generatedMiseProject, languageTools } from '../support/languages.ts';
import { mustRun, packedProduct } from '../support/provision.ts';
import { race } from './race.ts';

const SHARED = ['ast-grep scan', 'rumdl check .', 'typos'];
const PROJECTS = [
  {
    lang: 'go',
    shape: 'module',
    tools: ['go build -o /dev/null ./...', 'gofmt -l .', 'golangci-lint run', 'deadcode -test ./...', 'go test ./...'],
  },
  {
    lang: 'rust',
    shape: 'crate',
    tools: [
      'cargo check --all-targets',
      'cargo fmt --check',
      'cargo clippy --all-targets',
      'cargo-machete',
      'cargo test',
    ],
  },
] as const;

test.for(PROJECTS)('an unchanged $lang project', async ({ lang, shape, tools }, context) => {
  const place = await generatedMiseProject(context, lang, shape);
  // Both sides start in a shell where mise is active.
  place.env = { ...place.env, ...JSON.parse((await mustRun(place, ['mise', 'env', '--json'])).stdout) };
  const theirs = { commands: [...tools, ...SHARED].map((line) => line.split(' ')) };
  race(place, {
    name: `Nothing changed, ${lang} ÷ its tools one by one`,
    target: 0.5,
    rounds: 7,
    ours: ['checkride'],
    theirs,
  });
});

const goSource = (name: string, bonus: number) => `package ${name}

import "strings"

// Score counts the letters of each word, with a bonus for the word.
func Score(text string) (total int) {
	for _, word := range strings.Fields(text) {
		total += len(word) + ${bonus}
	}
	return total
}
`;

const goTest = (name: string) => `package ${name}

import "testing"

func TestScore(t *testing.T) {
	for shorter, longer := range map[string]string{"": "a", "a": "ab", "ab": "ab c"} {
		t.Run(longer, func(t *testing.T) {
			if Score(shorter) >= Score(longer) {
				t.Errorf("%q does not outscore %q", longer, shorter)
			}
		})
	}
}
`;

test('one Go package of 20', async (context) => {
  const [{ checkride }, { onPath }] = await Promise.all([packedProduct(), languageTools(context, 'go')]);
  const packages = Array.from({ length: 20 }, (_, index) => `part${index}`).flatMap((name) => [
    [`${name}/score.go`, goSource(name, 0)],
    [`${name}/score_test.go`, goTest(name)],
  ]);
  const files = { '.gitignore': '.check/\n', 'go.mod': 'module example.com/parts\n\ngo 1.23\n' };
  // Go keys what it builds on the directory, so neither copy warms the other.
  const [place, theirPlace] = [0, 1].map(() => project({ ...files, ...Object.fromEntries(packages) }).commit());
  place.env = theirPlace.env = onPath;
  race(place, {
    name: 'One Go package of 20 edited, tests only ÷ `go test ./...`',
    required: 1.5,
    target: 1.1,
    rounds: 31,
    beforeRound: (round) =>
      [place, theirPlace].map((each) => each.write({ 'part7/score.go': goSource('part7', round + 1) })),
    ours: [checkride, '--only', 'test'],
    theirs: ['go', 'test', './...'],
    theirPlace,
  });
});
