/** The command that an action runs, and where. `input` gives the value of one of its inputs, or else the default. */
type ActionCommand = (input: (name: string, fallback?: string) => string) => { words: string[]; directory?: string };

const preCommit: ActionCommand = (input) => ({
  words: ['pre-commit run', input('extra_args', input('extra-args', '--all-files'))],
});
const ruff: ActionCommand = (input) => ({ words: ['ruff', input('args', 'check'), input('src', '.')] });

const CHECKING_ACTIONS = new Map<string, ActionCommand>([
  [
    'golangci/golangci-lint-action',
    (input) => ({ words: ['golangci-lint run', input('args')], directory: input('working-directory') }),
  ],
  ['astral-sh/ruff-action', ruff],
  ['chartboost/ruff-action', ruff],
  ['psf/black', (input) => ({ words: ['black', input('options', '--check --diff'), input('src', '.')] })],
  ['pre-commit/action', preCommit],
  ['j178/prek-action', preCommit],
  [
    'crate-ci/typos',
    (input) => ({ words: ['typos', input('files'), input('config') && `--config ${input('config')}`] }),
  ],
  [
    'dominikh/staticcheck-action',
    (input) => ({
      words: [
        'staticcheck',
        input('checks') && `-checks ${input('checks')}`,
        input('build-tags') && `-tags ${input('build-tags')}`,
        './...',
      ],
      directory: input('working-directory'),
    }),
  ],
  ['actions-rs/cargo', (input) => ({ words: ['cargo', input('command'), input('args')] })],
]);

const PREPARES = /(^|[/_-])(set-?up|cache|checkout|artifacts?|toolchain|install|mise-action|harden-runner)($|[/_-])/;
/** With one of these inputs, such an action also runs a command. */
const COMMAND_INPUTS = ['run', 'command', 'commands', 'cmd', 'script'];

/** The line of an action that checks, `none` for one that only prepares the machine, or else `undefined`. */
export function actionCommand(
  uses: string,
  inputs: Readonly<Record<string, string>>,
): { text: string; directory: string } | 'none' | undefined {
  const name = uses.replace(/@.*/, '').toLowerCase();
  const command = CHECKING_ACTIONS.get(name)?.(
    (key, fallback = '') => inputs[key]?.trim().replaceAll(/\s*\n\s*/g, ' ') || fallback,
  );
  if (!command) return PREPARES.test(name) && !COMMAND_INPUTS.some((key) => inputs[key]) ? 'none' : undefined;
  if (inputs['install-only'] === 'true' || inputs.args === '--version') return 'none';
  return { text: command.words.filter(Boolean).join(' '), directory: command.directory ?? '' };
}
