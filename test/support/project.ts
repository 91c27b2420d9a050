import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';

import { execa } from 'execa';

import { CHECKRIDE } from '../../src/cli/checkride.ts';
import { main } from '../../src/cli/main.ts';

export const REPO_ROOT = path.resolve(import.meta.dirname, '../..');
export const BIN = path.join(REPO_ROOT, 'dist/bin.js');

/** Text, bytes, or a value to write as JSON. */
export type Files = Record<string, string | Uint8Array | object>;
export type Variables = Record<string, string | undefined>;

export interface Result {
  exitCode: number;
  stdout: string;
  stderr: string;
}

const OUTER_VARIABLES =
  /^(CI|GITHUB_.*|CHECKRIDE_.*|VITEST.*|NODE_ENV|NODE_V8_COVERAGE|NODE_PATH|TEST|FORCE_COLOR|NO_COLOR|INIT_CWD|npm_(?!config_(registry|cache|userconfig)$).*|GIT_(?!SSL).*|CLAUDE.*|ANTHROPIC.*|AI_AGENT)$/;

/** A user's shell: this Node comes first, and nothing shows the test runner, CI or this repository's tools. */
export function cleanEnv(extra: Variables = {}): Variables {
  const inherited = Object.entries(process.env).filter(([name]) => !OUTER_VARIABLES.test(name));
  const directories = (process.env.PATH ?? '').split(path.delimiter).filter((entry) => !entry.includes('node_modules'));
  return {
    ...Object.fromEntries(inherited),
    PATH: [path.dirname(process.execPath), ...directories].join(path.delimiter),
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_AUTHOR_NAME: 'Test',
    GIT_AUTHOR_EMAIL: 'test@example.com',
    GIT_COMMITTER_NAME: 'Test',
    GIT_COMMITTER_EMAIL: 'test@example.com',
    ...extra,
  };
}

export function tempDir(name = 'project') {
  const directory = path.join(fs.mkdtempSync(path.join(process.env.CHECKRIDE_TEST_TMP ?? tmpdir(), 't-')), name);
  fs.mkdirSync(directory, { recursive: true });
  return directory;
}

/** A real directory that tests edit and run commands in. */
export class Project {
  readonly dir: string;
  /** Added to `cleanEnv` for every command. */
  env: Variables = {};

  constructor(dir = tempDir()) {
    this.dir = dir;
  }

  path(file: string) {
    return path.join(this.dir, file);
  }

  /** Text that starts with `#!` is made executable. */
  write(files: Files) {
    for (const [file, contents] of Object.entries(files)) {
      const isRaw = typeof contents === 'string' || contents instanceof Uint8Array;
      const mode = typeof contents === 'string' && contents.startsWith('#!') ? 0o755 : 0o644;
      fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
      fs.writeFileSync(this.path(file), isRaw ? contents : `${JSON.stringify(contents, null, 2)}\n`, { mode });
    }
    return this;
  }

  read(file: string) {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  json(file: string) {
    return JSON.parse(this.read(file));
  }

  has(file: string) {
    return fs.existsSync(this.path(file));
  }

  remove(file: string) {
    fs.rmSync(this.path(file), { recursive: true, force: true });
    return this;
  }

  git(...args: string[]) {
    return execFileSync('git', args, { cwd: this.dir, env: cleanEnv(this.env), encoding: 'utf8', stdio: 'pipe' });
  }

  /** Commits everything, starting a repository on `main` if there is none. */
  commit(message = 'Change') {
    if (!this.has('.git')) this.git('init', '--quiet', '--initial-branch=main');
    this.git('add', '--all');
    this.git('commit', '--quiet', '--allow-empty', '--message', message);
    return this;
  }

  /** Makes packages look installed, by linking them from this repository's or another `node_modules`. */
  link(packages: string[], from = path.join(REPO_ROOT, 'node_modules')) {
    fs.mkdirSync(this.path('node_modules/.bin'), { recursive: true });
    for (const name of packages) {
      const source = fs.realpathSync(path.join(from, name));
      fs.mkdirSync(path.dirname(this.path(`node_modules/${name}`)), { recursive: true });
      fs.symlinkSync(source, this.path(`node_modules/${name}`));
      const { bin = {} } = JSON.parse(fs.readFileSync(path.join(source, 'package.json'), 'utf8'));
      for (const [command, entry] of Object.entries<string>(
        typeof bin === 'string' ? { [path.basename(name)]: bin } : bin,
      )) {
        fs.symlinkSync(path.join(source, entry), this.path(`node_modules/.bin/${command}`));
      }
    }
    return this;
  }

  /** Runs a command line in this process, which is quick and counts for coverage. Its tools are real processes. */
  async cli(
    args: string[] = [],
    options: { env?: Variables; cwd?: string; input?: string; program?: typeof CHECKRIDE } = {},
  ) {
    const result: Result = { exitCode: 0, stdout: '', stderr: '' };
    result.exitCode = await main(options.program ?? CHECKRIDE, args, {
      cwd: this.path(options.cwd ?? '.'),
      env: cleanEnv({ ...this.env, ...options.env }),
      stdin: Readable.from([options.input ?? '']),
      stdout: { write: (text) => (result.stdout += text) },
      stderr: { write: (text) => (result.stderr += text) },
    });
    return result;
  }

  /** Runs any program as a real process; `[process.execPath, BIN]` is the built CLI. */
  async run(
    [program, ...args]: string[],
    options: { env?: Variables; cwd?: string; input?: string } = {},
  ): Promise<Result> {
    const { exitCode, stdout, stderr, shortMessage } = await execa(program, args, {
      cwd: this.path(options.cwd ?? '.'),
      env: cleanEnv({ ...this.env, ...options.env }),
      extendEnv: false,
      input: options.input ?? '',
      reject: false,
      stripFinalNewline: false,
    });
    return { exitCode: exitCode ?? -1, stdout, stderr: exitCode === undefined ? `${stderr}${shortMessage}` : stderr };
  }

  /** One check of the last run's summary. */
  check(name: string) {
    return this.json('.check/summary.json').checks.find((check: { name: string }) => check.name === name);
  }
}

export function project(files: Files = {}) {
  return new Project().write(files);
}
