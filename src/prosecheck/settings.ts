import path from 'node:path';

import * as z from 'zod';

import { validate } from '../config/validate.ts';
import { deepMerge } from '../lib/deep-merge.ts';
import { parseJsonc } from '../lib/formats/json.ts';
import { readText } from '../lib/fs/files.ts';
import { suggestion } from '../lib/suggest.ts';
import { UserError } from '../model/errors.ts';
import { type Env, isCi } from '../model/io.ts';
import { DISPATCH_SHAPES } from './choices.ts';
import { LOCAL_SETTINGS_FILE, SHARED_SETTINGS_FILE } from './paths.ts';

const MAX_SETTINGS_BYTES = 1024 * 1024;

const name = z.string().min(1);
const count = z.int().min(1);
const seconds = z.number().min(0);

const Calculator = z.strictObject({
  name: z.enum(['rules-md', 'adr']),
  enabled: z.boolean().optional(),
  options: z.strictObject({ path: name.optional() }).optional(),
});

/** Every setting, with its default. */
export const Settings = z.strictObject({
  baseBranch: name.optional().describe('The branch that changes are measured from.'),
  globalIgnore: z.array(name).default(['node_modules/']).describe('Gitignore patterns whose changes trigger nothing.'),
  additionalIgnore: z.array(name).default(['.gitignore']).describe('Ignore files whose patterns are added to those.'),
  lastRun: z
    .strictObject({
      read: z.boolean().default(false).describe('Reuse the passes in .prosecheck/last-user-run.'),
      write: z.boolean().default(false).describe('Record each run in .prosecheck/last-user-run.'),
    })
    .prefault({}),
  timeout: seconds.default(300).describe('Seconds to judge one rule. 0 is no limit.'),
  addtlOverheadTimeout: seconds.default(0).describe("Seconds added to each call's limit."),
  hardTotalTimeout: seconds.default(0).describe('Seconds for all the calls of a run. 0 is no limit.'),
  warnAsError: z.boolean().default(false).describe('A warning fails the run.'),
  retryDropped: z.boolean().default(true).describe('Ask again about a rule that got no verdict.'),
  retryDroppedMaxAttempts: z.int().min(0).default(1).describe('How many times to ask again.'),
  claudeCode: z
    .strictObject({
      claudeToRuleShape: z
        .enum(DISPATCH_SHAPES)
        .default('one-to-many-teams')
        .describe('How rules are shared among agents.'),
      maxConcurrentAgents: count.default(10).describe('The most agents that judge at once.'),
      maxTurns: count.default(50).describe('The most turns in one call.'),
      defaultModel: name.default('sonnet').describe('The model for a rule that names none.'),
      teamsOrchestratorModel: name.optional().describe('The model that leads a team, in place of that of its rules.'),
      validModels: z.array(name).default([]).describe('The only models that may be called. Empty allows any.'),
      invocationTimeout: seconds.default(0).describe("Seconds added to each call's limit, to start the client."),
      timeoutPerRule: seconds.optional().describe('Takes the place of timeout for Claude Code.'),
      tools: z.array(name).default([]).describe('Which of Grep and Glob the judge has besides Read. Empty is both.'),
      allowedTools: z.array(name).default([]).describe('Ignored: the judge may always read, and do nothing else.'),
      additionalArgs: z.array(z.string()).default([]).describe('Ignored, since an argument could unconfine the judge.'),
    })
    .prefault({}),
  ruleCalculators: z
    .array(Calculator)
    .min(1)
    .default([{ name: 'rules-md' }])
    .describe('Where rules come from: rules-md, adr.'),
  postRun: z.array(z.string()).default([]).describe('Ignored, since prosecheck runs no command from a config.'),
});

const StoredSettings = Settings.extend({ environments: z.record(name, Settings).optional() });

export type Settings = z.infer<typeof Settings>;
type StoredSettings = z.input<typeof StoredSettings>;

/**
 * Validates one settings file and returns its own values. Defaults are left out, as they would hide the lower layers.
 */
export function parseSettingsFile(text: string, file: string): StoredSettings {
  const value = parseJsonc(text, file);
  assertSettingsFile(value, file);
  return value;
}

function assertSettingsFile(value: unknown, file: string): asserts value is StoredSettings {
  validate(StoredSettings, value, file);
}

export interface LoadedSettings {
  readonly settings: Settings;
  readonly environment: string;
  /** Each file's overrides, by environment. */
  readonly environments: unknown;
}

export interface SettingsChoice {
  readonly environment?: string | undefined;
  /** The values from the command line, which win over every file. */
  readonly overrides?: z.input<typeof Settings>;
}

/** Later layers win: `config.json`, its environment, `config.local.json`, its environment, then the flags. */
export function loadSettings(root: string, env: Env, choice: SettingsChoice = {}): LoadedSettings {
  const files = [SHARED_SETTINGS_FILE, LOCAL_SETTINGS_FILE].map((file) =>
    parseSettingsFile(readText(path.join(root, file), MAX_SETTINGS_BYTES) ?? '{}', file),
  );
  const environment = choice.environment ?? (isCi(env) ? 'ci' : 'interactive');
  const known = ['ci', 'interactive', ...files.flatMap((file) => Object.keys(file.environments ?? {}))];
  if (!known.includes(environment)) {
    const next = suggestion(environment, known) || ` Add it under "environments" in ${SHARED_SETTINGS_FILE}.`;
    throw new UserError(`Unknown environment "${environment}".${next}`);
  }
  const layers = files.flatMap(({ environments, ...own }) => [own, environments?.[environment]]);
  return {
    settings: validate(Settings, [...layers, choice.overrides].reduce<unknown>(deepMerge, {}), 'the options'),
    environment,
    environments: files.map((file) => file.environments).reduce<unknown>(deepMerge, {}),
  };
}
