import path from 'node:path';

import { flagValue } from '../lib/process/arguments.ts';
import { isKnownProgram } from './tool-uses.ts';

/** The command that another one only starts, as `uv run` does. */
export interface Wrapped {
  readonly words: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** From where the wrapper runs. */
  readonly directory?: string | undefined;
  /** The wrapper gives it the project's Python environment. */
  readonly isInVenv?: true;
  /** The wrapper downloads it. */
  readonly isDownloaded?: true;
}

const PYTHON = /^python[\d.]*$/;
const VALUED_FLAG =
  /^(--(with.*|group|only-group|no-group|extra|package|python|project|directory|env-file|from|spec)|-p)$/;

/** The words from the first one that is neither a wrapper's flag nor that flag's value. */
function afterFlags(args: readonly string[]): readonly string[] {
  const start = args.findIndex((arg, index) => !arg.startsWith('-') && !VALUED_FLAG.test(args[index - 1] ?? ''));
  return start < 0 ? [] : args.slice(start);
}

/** `node_modules/.bin/jest` is `jest`, and so is `node --flag node_modules/jest/bin/jest.js`. */
function fromNodeModules(words: readonly string[], env: Readonly<Record<string, string>>): Wrapped | undefined {
  const entry = words[0] === 'node' ? words.findIndex((word, index) => index > 0 && !word.startsWith('-')) : 0;
  const name = /node_modules\/(?:.+\/)?\.?bin\/([\w-]+)(?:\.[cm]?js)?$/.exec(words[entry] ?? '')?.[1];
  if (name === undefined) return undefined;
  const options = [env['NODE_OPTIONS'], ...words.slice(1, entry)].filter(Boolean).join(' ');
  return { words: [name, ...words.slice(entry + 1)], env: options ? { NODE_OPTIONS: options } : {} };
}

function downloaded([name = '', ...args]: readonly string[]): Wrapped {
  const program = name.replace(/(?<=.)(@|==).*/, '').replace(/\/v\d+$/, '');
  return { words: [program.startsWith('@') ? program : path.posix.basename(program), ...args], isDownloaded: true };
}

function byPython([program = '', verb = '', ...rest]: readonly string[]): Wrapped | undefined {
  if (/^(uv|poetry|pdm|pipenv|rye)$/.test(program) && verb === 'run') {
    const words = afterFlags(rest);
    const own = rest.slice(0, rest.length - words.length);
    const isModule = own.includes('-m') || own.includes('--module') || words[0]?.endsWith('.py');
    const python = isModule ? ['python', ...(words[0]?.endsWith('.py') ? [] : ['-m'])] : [];
    return { words: [...python, ...words], directory: flagValue(own, '--directory'), isInVenv: true };
  }
  if (/(^|\/)\.?venv\/bin\//.test(program))
    return { words: [path.posix.basename(program), verb, ...rest].filter(Boolean), isInVenv: true };
  const [module = ''] = rest;
  const isTool = isKnownProgram(module) || /^(tox|pre_commit|pip)$/.test(module);
  if (!PYTHON.test(program) || verb !== '-m' || !isTool) return undefined;
  // Python puts the current directory on the path of a module that it runs.
  return { words: [module.replace('_', '-'), ...rest.slice(1)], env: /test/.test(module) ? { PYTHONPATH: '.' } : {} };
}

/** Takes one wrapper off a command. `undefined` when it has none. */
export function unwrapped(words: readonly string[], env: Readonly<Record<string, string>>): Wrapped | undefined {
  const [program = '', verb = '', ...rest] = words;
  const line = words.slice(0, 3).join(' ');
  if (/^(time|exec|command|nice) [^-]/.test(line)) return { words: words.slice(1) };
  if (program === 'xargs' && isKnownProgram(afterFlags(words.slice(1))[0] ?? ''))
    return { words: afterFlags(words.slice(1)) };
  if (/^mise (exec|x) --$/.test(line)) return { words: words.slice(3) };
  if (/^(uvx|pnpx) /.test(line)) return downloaded(afterFlags(words.slice(1)));
  if (/^((pnpm|yarn) dlx|pipx run) /.test(line) || /^go run \S+@/.test(line)) return downloaded(afterFlags(rest));
  if (line === 'uv tool run') return downloaded(afterFlags(rest.slice(1)));
  // `npx` lets a version follow the name.
  if (/^[@\w][\w/.-]*@/.test(program)) return downloaded(words);
  if (program === 'go' && verb === 'tool' && isKnownProgram(rest[0] ?? '')) return { words: rest };
  const plain = path.posix.basename(program);
  const isToolByPath = program.includes('bin/') && isKnownProgram(plain);
  return (
    fromNodeModules(words, env) ?? byPython(words) ?? (isToolByPath ? { words: [plain, ...words.slice(1)] } : undefined)
  );
}
