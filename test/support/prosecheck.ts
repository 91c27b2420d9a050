import { execFileSync } from 'node:child_process';
import fs from 'node:fs';

import { PROSECHECK } from '../../src/cli/prosecheck.ts';
import { type Files, Project, tempDir, type Variables } from './project.ts';

/** Stands in for Claude Code where the subject is our side of the call. The real client is tested under e2e/. */
const STUB = `#!${process.execPath}
const fs = require('node:fs');
const script = JSON.parse(fs.readFileSync(__dirname + '/script.json', 'utf8'));
const [args, prompt] = [process.argv.slice(2), fs.readFileSync(0, 'utf8')];
const ids = [...prompt.matchAll(/^Id: (.+)$/gm)].map((match) => match[1]);
const after = (flag) => args[args.indexOf(flag) + 1];
const attached = Object.fromEntries(fs.readdirSync(after('--add-dir')).map((name) => [name, fs.readFileSync(after('--add-dir') + '/' + name, 'utf8')]));
const log = (entry) => fs.appendFileSync(__dirname + '/log.jsonl', JSON.stringify(entry) + '\\n');
log({ ids, prompt, attached, model: after('--model'), maxTurns: after('--max-turns'), tools: after('--tools'), env: process.env });
for (const [file, text] of Object.entries(script.edit ?? {})) fs.writeFileSync(file, text);
const results = ids.flatMap((ruleId) => {
  const answer = script.answers?.[ruleId.split('--')[1]] ?? {};
  const isSkipped = answer === 'skip' || (answer === 'skip in company' && ids.length > 1);
  return isSkipped ? [] : [answer].flat().map((own) => ({ ruleId, status: 'pass', headline: 'Fine.', ...(typeof own === 'object' && own) }));
});
const result = { type: 'result', is_error: false, total_cost_usd: 0.25, structured_output: { results }, ...script.result };
setTimeout(() => {
  log({ ended: true });
  for (const event of script.events ?? []) process.stdout.write(JSON.stringify(event) + '\\n');
  process.stdout.write(script.stdout ?? JSON.stringify(result) + '\\n');
  process.stderr.write(script.stderr ?? '');
  process.exitCode = script.exitCode ?? 0;
}, script.delayMs ?? 0);
`;

export interface Script {
  /** By the rule's name slug: 'skip', 'skip in company', or fields of its answer. The default is a pass. */
  answers?: Record<string, string | object>;
  result?: object;
  /** What it prints before the result. */
  events?: object[];
  /** Files that change while it works. */
  edit?: Record<string, string>;
  stdout?: string;
  stderr?: string;
  exitCode?: number;
  delayMs?: number;
}

const GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();

/** A project whose `PATH` holds git and the stub, and nothing else. */
export class Repo extends Project {
  readonly bin = new Project(tempDir('bin')).write({ claude: STUB, 'package.json': {}, 'script.json': {} });

  constructor(dir?: string) {
    super(dir);
    fs.symlinkSync(GIT, this.bin.path('git'));
    this.env = { PATH: this.bin.dir, HOME: this.bin.dir };
  }

  script(script: Script) {
    this.bin.write({ 'script.json': script });
    return this;
  }

  /** The stub's starts and ends since this was last asked. */
  takeLog() {
    const lines = this.bin.has('log.jsonl') ? this.bin.read('log.jsonl').trim().split('\n') : [];
    this.bin.remove('log.jsonl');
    return lines.map((line) => JSON.parse(line));
  }

  takeCalls() {
    return this.takeLog().filter(({ ended }) => !ended);
  }

  prosecheck(args: string[], options: { env?: Variables; cwd?: string; input?: string } = {}) {
    return this.cli(args, { ...options, program: PROSECHECK });
  }

  async lint(args: string[] = [], options: { env?: Variables; cwd?: string } = {}) {
    const result = await this.prosecheck(['lint', '--format', 'json', ...args], options);
    return { ...result, report: result.stdout ? JSON.parse(result.stdout) : undefined };
  }

  /** The names of the rules that a run asks about. */
  async judged(args: string[] = [], options: { env?: Variables; cwd?: string } = {}) {
    const { exitCode, stderr } = await this.lint(args, options);
    if (exitCode === 2) throw new Error(stderr);
    return this.takeCalls()
      .flatMap(({ ids }): string[] => ids.map((id: string) => id.split('--')[1]))
      .toSorted();
  }
}

export const CONFIG = '.prosecheck/config.json';

export const repo = (files: Files = {}) => new Repo().write(files);

/** `files` are committed on main, and a branch is checked out. */
export function branched(files: Files) {
  const made = repo(files).commit();
  made.git('checkout', '--quiet', '-b', 'work');
  return made;
}
