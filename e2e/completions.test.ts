import { expect, test } from 'vitest';

import { type Project, project } from '../test/support/project.ts';
import { miseTools } from './support/mise.ts';
import { mustRun, packedProduct } from './support/provision.ts';

/** What is typed, and the line after one press of Tab. */
const CASES = {
  'checkride doc': 'checkride doctor',
  'checkride --stri': 'checkride --strict',
  'checkride --strict doc': 'checkride --strict doc',
  'checkride --no-ca': 'checkride --no-cache',
  'checkride --only lint,spe': 'checkride --only lint,spell',
  'checkride --config note': String.raw`checkride --config notes\ one.json`,
  'checkride --out n': 'checkride --out nested/',
  'checkride --base n': 'checkride --base n',
  'checkride baseline d': 'checkride baseline diff',
  'checkride baseline diff --fail': 'checkride baseline diff --fail-on-added',
  'checkride baseline diff main --js': 'checkride baseline diff main --json',
  'checkride init app --ye': 'checkride init app --yes',
  'checkride baseline --fail': 'checkride baseline --fail',
  'checkride hooks r': 'checkride hooks remove',
  'checkride hooks add gate,pro': 'checkride hooks add gate,protect',
  'checkride init n': 'checkride init nested/',
  'checkride init --yes --pm y': 'checkride init --yes --pm yarn',
  'checkride init --lang=r': 'checkride init --lang=rust',
  'checkride prot': 'checkride prot',
  'checkride completions z': 'checkride completions zsh',
  'prosecheck conf': 'prosecheck config',
  'prosecheck lint --format s --mode u': 'prosecheck lint --format s --mode user-prompt',
};

/** Types each case and Tab into a shell on a terminal, then has the shell save the line that it ended up with. */
const TYPIST = String.raw`zmodload zsh/zpty
zpty shell "$1"
zpty -w shell "$2; echo READY''NOW"
zpty -r shell seen '*READYNOW*'
shift 2
for typed; do
  zpty -w -n shell "$typed"$'\t\C-t'
  zpty -r shell seen '*SAVED*'
done
zpty -d shell
`;

const ON_A_TERMINAL = {
  bash: [
    'bash --norc --noprofile -i',
    // Ctrl-T cuts the line, and pastes it between quotes in a command that saves it.
    String.raw`. ./script; save() { printf '%s\n' "$1" >> lines; echo SA''VED; }; bind '"\C-t": "\C-a\C-ksave \047\C-y\047\n"'`,
  ],
  zsh: [
    'zsh -f -i',
    `autoload compinit; compinit -u -D; . ./script; bindkey -e; save() { print -r -- $BUFFER >> lines; BUFFER=; print SA''VED }; zle -N save; bindkey '^T' save`,
  ],
};

async function withScripts(shell: string) {
  const { checkride, prosecheck } = await packedProduct();
  const place = project({ 'notes one.json': '', 'nested/file': '' });
  const outputs = await Promise.all([checkride, prosecheck].map((bin) => mustRun(place, [bin, 'completions', shell])));
  return place.write({ script: outputs.map(({ stdout }) => stdout).join('') });
}

/** Less the space, or zsh's comma, that a shell adds for the next word. */
const linesIn = (place: Project) =>
  place
    .read('lines')
    .trimEnd()
    .split('\n')
    .map((line) => line.replace(/[ ,]$/, ''));

test.for(['bash', 'zsh'] as const)('Tab completes in %s', async (shell, t) => {
  const { onPath } = await miseTools(t, { zsh: '5.9' });
  const place = (await withScripts(shell)).write({ typist: TYPIST });
  await mustRun(place, ['zsh', '-f', 'typist', ...ON_A_TERMINAL[shell], ...Object.keys(CASES)], {
    env: { ...onPath, HOME: place.dir, TERM: 'xterm' },
  });
  expect(linesIn(place)).toEqual(Object.values(CASES));
});

test('fish offers the same', async (t) => {
  const { onPath } = await miseTools(t, { fish: '4.6.0' });
  const place = await withScripts('fish');
  // Fish also offers words that only contain what was typed, and ranks them lower.
  const complete = String.raw`source script
for typed in $argv
  set -l word (string match -r -- '\S*$' $typed)
  set -l offers (complete -C $typed | string split -f1 \t | string match -- "$word*") $word
  echo (string replace -r -- '\S*$' '' $typed)(string escape -n -- $offers[1]) >> lines
end`;
  await mustRun(place, ['fish', '-c', complete, ...Object.keys(CASES)], { env: { ...onPath, HOME: place.dir } });
  expect(linesIn(place)).toEqual(Object.values(CASES));
});
