import { UserError } from '../model/errors.ts';
import { APP_KINDS, PACKAGE_MANAGERS } from '../model/slots.ts';
import type { InitReport } from '../scaffold/init/init.ts';
import { type InitOptions, NEW_PROJECT_LANGUAGES } from '../scaffold/options.ts';
import { AGENT_FLAGS } from './agent-setup.ts';
import { type Command, DRY_RUN_FLAG, JSON_FLAG } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';

export type { InitOptions };
export type InitResult = CommandResult<InitReport>;

/** Creates a project in an empty directory, or adopts the one that is there. */
export function runInit(options: InitOptions = {}): Promise<InitResult> {
  return invoke(options, async (io) => (await import('../scaffold/init/init.ts')).init(options, io));
}

export const command: Command<InitOptions> = {
  operands: '[dir]',
  about: 'Create a project in an empty directory, or adopt the one that is there. It keeps what your files hold.',
  example: 'checkride init my-app --shape monorepo --pm npm --install\ncheckride init --baseline',
  flags: {
    lang: { type: 'string', value: 'language', choices: NEW_PROJECT_LANGUAGES, help: "A new project's language" },
    shape: {
      type: 'string',
      value: 'shape',
      help: 'ts: flat, monorepo, hybrid. go: module, workspace. rust: crate, workspace',
    },
    kind: {
      type: 'string',
      value: 'kind',
      choices: APP_KINDS,
      help: 'The first app; a flat project is otherwise a library',
    },
    starter: { type: 'boolean', onByDefault: true, help: 'Write the smallest green project, with no example code' },
    name: { type: 'string', value: 'name', help: "The project's name; the default is the directory's" },
    scope: { type: 'string', value: 'scope', help: 'The npm scope of its packages' },
    module: { type: 'string', value: 'path', help: 'The Go module path; the default is example.com/<name>' },
    license: { type: 'string', value: 'id', help: 'An SPDX identifier, or UNLICENSED; the default is MIT' },
    author: { type: 'string', value: 'name', help: 'The copyright holder' },
    pm: { type: 'string', value: 'manager', choices: PACKAGE_MANAGERS, help: 'The package manager' },
    add: {
      type: 'list',
      value: 'slots',
      help: 'Also set up slots, or: recommended, library, git-hook, dependency-updates, editor',
    },
    target: { type: 'string', value: 'name', help: 'The target that --add sets up, in a repository that has several' },
    baseline: { type: 'boolean', help: "Grandfather an existing repository's findings" },
    install: { type: 'boolean', help: 'Install, then run the first check and exit with its code' },
    yes: { type: 'boolean', help: 'Ask nothing, and take the defaults' },
    runtime: { type: 'string', value: 'package@version', help: 'Pin a published checkride, and vendor none' },
    template: { type: 'string', value: 'source', help: 'Lay a template over the shape: a directory or git URL[#ref]' },
    set: { type: 'repeated', value: 'key=value', help: "Answer one of the template's questions" },
    ...AGENT_FLAGS,
    ci: { type: 'boolean', help: 'Write a GitHub Actions workflow; a new project gets one unless --no-ci' },
    dryRun: DRY_RUN_FLAG,
    json: JSON_FLAG,
  },
  words([dir, extra]) {
    if (extra !== undefined)
      throw new UserError(`init takes one directory, but "${extra}" follows it. Quote a name with spaces.`);
    return dir === undefined ? {} : { dir };
  },
  run: runInit,
};
