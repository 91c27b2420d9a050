import { unknownValue } from '../shared/values.ts';

/** One environment's settings, with their substitutions made. */
export interface ToxEnvironment {
  readonly commands: readonly (readonly string[])[];
  readonly changeDir: string;
  readonly env: Readonly<Record<string, string>>;
  readonly deps: readonly string[];
  readonly extras: readonly string[];
  readonly dependencyGroups: readonly string[];
  readonly labels: readonly string[];
  readonly ignoresOutcome: boolean;
}

export interface ToxConfig {
  readonly envList: readonly string[];
  /** The environments that have settings of their own. */
  readonly declared: readonly string[];
  /** The environments of each label in the core settings. */
  readonly labels: Readonly<Record<string, readonly string[]>>;
  environment(name: string): ToxEnvironment;
}

export const COMMAND_KEYS = ['commands_pre', 'commands', 'commands_post'];

/** A NUL, which no file holds, marks what is filled in only after a command is split into words. */
export const MARK = '\0';
export const TOX_ROOT = `${MARK}root${MARK}`;

export function markedUnknown(name: string): string {
  return `${MARK}${unknownValue(name)}${MARK}`;
}

/** Whether the name is that of a Python version, perhaps with other factors. */
export function isPythonName(name: string): boolean {
  return /(^|-)((py|pypy|cpython)[\d.]*t?|\d\.\d+t?)(-|$)/.test(name);
}

export interface SubstitutionScope {
  readonly name: string;
  /** The value that `setenv` gives a variable. */
  variable(name: string): string | undefined;
  /** The value of `{[section]key}`. */
  reference(section: string, key: string): string | undefined;
}

function valueOf(body: string, scope: SubstitutionScope): string | undefined {
  if (body === ':' || body === '/') return body;
  const [, section, key = ''] = /^\[(.+)\](.+)$/.exec(body) ?? [];
  if (section) return scope.reference(section, key) ?? markedUnknown(key);
  const [kind = '', ...args] = body.split(':');
  if (kind === 'posargs') return args.join(':');
  if (kind === 'tty') return args[1] ?? '';
  if (kind === 'env') {
    const [variable = '', ...fallback] = args;
    return scope.variable(variable) ?? (fallback.length > 0 ? fallback.join(':') : markedUnknown(variable));
  }
  const plain = kind.replaceAll('_', '');
  if (plain === 'toxinidir' || plain === 'toxroot') return TOX_ROOT;
  if (plain === 'envpython' || plain === 'basepython') return 'python';
  // Python versions that differ only in this are one task.
  if (plain === 'envname' && !isPythonName(scope.name)) return scope.name;
  return /^(env|tox|work|temp|home|dist|py|package|opts|glob)\w*$/.test(plain) ? markedUnknown(kind) : undefined;
}

/** Fills in tox's `{…}`, innermost first. */
export function substitute(text: string, scope: SubstitutionScope): string {
  const open = [''];
  const tokens = text.replaceAll(/\{env_?bin_?dir\}(\/|\{\/\})/g, '').split(/(\\?[{}])/);
  for (const token of tokens) {
    if (token === '{') {
      open.push('');
      continue;
    }
    const body = token === '}' && open.length > 1 ? open.pop() : undefined;
    const value = body === undefined ? token.replace(/^\\(?=[{}])/, '') : (valueOf(body, scope) ?? `{${body}}`);
    open.push(`${open.pop()}${value}`);
  }
  return open.join('{');
}
