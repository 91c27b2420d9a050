import { test } from 'vitest';

import { generatedMiseProject } from '../support/languages.ts';
import { mustRun } from '../support/provision.ts';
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
