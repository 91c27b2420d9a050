import path from 'node:path';

import { stringify } from 'yaml';

import { cliInvocationOf, INSTALLED_BINARY } from '../../agents/install/invocation.ts';
import { isDirectory, isFile, readText, realPath, statOf } from '../../lib/fs/files.ts';
import { ancestorsWithin, isInside } from '../../lib/fs/paths.ts';
import { runProcess } from '../../lib/process/process.ts';
import { shellLine, shellWord } from '../../lib/text.ts';
import type { Creation } from '../../model/creation.ts';
import { UserError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { PRE_COMMIT_FILE } from '../../model/names.ts';
import { Draft } from '../../project/draft.ts';
import { findGitRoot, repositoryOf } from '../../project/root.ts';
import { withMarkedLines, withoutMarkedLines, withYamlEntry } from './marked-lines.ts';

const LEFTHOOK_FILES = ['lefthook', '.lefthook', '.config/lefthook'].flatMap((stem) =>
  ['yml', 'yaml', 'toml', 'json', 'jsonc'].map((extension) => `${stem}.${extension}`),
);
const NEW_SCRIPT = '#!/bin/sh\n';

/** A file that says what runs before a commit. */
interface HookFile {
  /** Absolute. */
  readonly file: string;
  /** Returns the text with the command, or `undefined` when it cannot be added safely. */
  add(text: string | undefined, command: string): string | undefined;
  /** What a file that we created holds besides our lines. */
  readonly blank?: string;
  /** The command that makes git run this file. */
  readonly activation?: string;
}

const yamlText = (text: string): string => stringify(text, { lineWidth: 0, blockQuote: false }).trimEnd();

/** Ours goes first, since the script may end in `exec` or `exit`. */
function withShellLine(text: string, command: string): string | undefined {
  if (text.startsWith('#!') && !/^#!.*\b(ba|da|z|k)?sh\b.*\n/.test(text)) return undefined;
  const preamble = /^(#!.*\n)?(\s*\. .*husky\.sh"?\n)?/.exec(text)?.[0] ?? '';
  return withMarkedLines(text, preamble.length, [`${command.startsWith('cd ') ? `(${command})` : command} || exit`]);
}

function managersIn(top: string, root: string): HookFile[] {
  const lefthook = LEFTHOOK_FILES.map((name) => path.join(top, name))
    .filter(isFile)
    .map((file): HookFile => ({
      file,
      activation: 'lefthook install',
      add: (text = '', command) =>
        /\.ya?ml$/.test(file)
          ? withYamlEntry(text, ['pre-commit', 'commands'], ['checkride:', `  run: ${yamlText(command)}`])
          : undefined,
    }));
  const husky = ancestorsWithin(top, root)
    .map((directory) => path.join(directory, '.husky'))
    .filter(isDirectory)
    .map((directory): HookFile => ({
      file: path.join(directory, 'pre-commit'),
      blank: '',
      activation: 'husky',
      add: (text = '', command) => withShellLine(text, command),
    }));
  const preCommit: HookFile = {
    file: path.join(top, PRE_COMMIT_FILE),
    activation: 'pre-commit install',
    add(text = '', command) {
      const entry = command.startsWith('cd ') ? shellLine(['sh', '-c', command]) : command;
      const fields = [
        'name: checkride',
        `entry: ${yamlText(entry)}`,
        'language: system',
        'pass_filenames: false',
        'always_run: true',
        'stages: [pre-commit]',
      ];
      return withYamlEntry(
        text,
        ['repos'],
        ['- repo: local', '  hooks:', '    - id: checkride', ...fields.map((field) => `      ${field}`)],
      );
    },
  };
  return [...lefthook, ...husky, ...(isFile(preCommit.file) ? [preCommit] : [])];
}

function gitsOwnHook(directory: string): HookFile {
  const file = path.join(directory, 'pre-commit');
  // Git does not run a hook that is not executable, and its owner may want it so.
  const isOff = ((statOf(file)?.mode ?? 0o100) & 0o100) === 0;
  return {
    file,
    blank: NEW_SCRIPT,
    add: (text = NEW_SCRIPT, command) => (isOff || text.includes('\0') ? undefined : withShellLine(text, command)),
  };
}

/** A hook starts at the top of the checkout. It skips the package manager, whose start takes longer than the check. */
function commandFor(top: string, root: string): string {
  const draft = new Draft(root);
  const owners = ancestorsWithin(top, root);
  const binary = owners.map((each) => path.join(each, INSTALLED_BINARY.npm)).find(isFile);
  const isPlugAndPlay = owners.some((each) => isFile(path.join(each, '.pnp.cjs')));
  const uninstalled = draft.has('package.json')
    ? INSTALLED_BINARY[isPlugAndPlay ? 'yarn' : 'npm']
    : cliInvocationOf(draft, undefined).cli;
  const command = `${binary ? path.relative(root, binary) : uninstalled} --staged`;
  return top === root ? command : `cd ${shellWord(`./${path.relative(top, root)}`)} && ${command}`;
}

async function hooksDirectoryOf(top: string, { env, signal }: Io): Promise<string> {
  // Our own runner of git turns the hooks off, so it would not give this setting.
  const { stdout } = await runProcess(['git', 'rev-parse', '--git-path', 'hooks'], { cwd: top, env, signal });
  return realPath(path.resolve(top, stdout.trimEnd() || path.join(repositoryOf(top), 'hooks')));
}

function draftFor(file: string, top: string): Draft | undefined {
  const root = [top, repositoryOf(top)].find((directory) => isInside(directory, file));
  return root === undefined ? undefined : new Draft(root);
}

export interface CommitHookChange {
  readonly creation: Creation;
  readonly advice: string;
}

/** Plans the edit that makes a commit run `checkride --staged`, or no longer run it. */
export async function planCommitHook(change: 'add' | 'remove', root: string, io: Io): Promise<CommitHookChange> {
  const top = findGitRoot(root);
  if (top === undefined)
    throw new UserError(`The pre-commit hook needs git, but ${root} is in no repository. Run "git init".`);
  const own = gitsOwnHook(await hooksDirectoryOf(top, io));
  const candidates = [...managersIn(top, root), own];
  const hasOurs = ({ file }: HookFile): boolean => isFile(file) && /checkride --staged/.test(readText(file) ?? '');
  const hook = candidates.find(hasOurs) ?? candidates[0] ?? own;
  const draft = draftFor(hook.file, top);
  const command = commandFor(top, root);
  const byHand = (cause: string): UserError =>
    new UserError(`${hook.file} ${cause}. Have your pre-commit hook run this: ${command}`);
  if (!draft) {
    if (change === 'remove') return { creation: { root, files: [] }, advice: '' };
    throw byHand('is outside this repository, so others may share it');
  }
  const name = path.relative(draft.root, hook.file);
  const text = draft.read(name);
  if (change === 'remove') {
    const rest = text && withoutMarkedLines(text);
    if (rest !== text && rest === hook.blank) draft.remove(name);
    else if (rest !== undefined) draft.write(name, rest);
    const isLeft = rest?.includes('checkride --staged');
    return {
      creation: draft.toCreation(),
      advice: isLeft ? `${name} still runs checkride, in a line that this command did not add.\n` : '',
    };
  }
  const edited = hasOurs(hook) ? text : hook.add(text, command);
  if (edited === undefined) throw byHand('cannot be edited safely');
  draft.write(name, edited, text === undefined ? { executable: true } : {});
  const isActive = hook.activation === undefined || isFile(own.file);
  return {
    creation: draft.toCreation(),
    advice: isActive ? '' : `Git does not run that file yet. Run: ${hook.activation}\n`,
  };
}
