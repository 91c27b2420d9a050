import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import path from 'node:path';

import { execa } from 'execa';

import { type Files, Project, type Result, tempDir, type Variables } from '../../../test/support/project.ts';
import { npmTools } from '../provision.ts';
import { ANTHROPIC, CHAT_COMPLETIONS, GEMINI, RESPONSES } from './apis.ts';
import { type Api, type Model, type ModelRequest, serveModel } from './model.ts';

interface Client {
  npm: Record<string, string>;
  api: Api;
  env: Variables;
  /** Its settings in the temporary home. */
  home?: (project: Project) => Files;
  /** Before the prompt: one turn without a terminal, with its tools allowed. */
  turn: string;
}

const KEY = 'dummy-key';

const CLIENTS = {
  claude: {
    npm: { '@anthropic-ai/claude-code': '2.1.358' },
    api: ANTHROPIC,
    env: { ANTHROPIC_BASE_URL: 'MOCK_URL', ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
    turn: 'claude --output-format stream-json --verbose --permission-mode acceptEdits --allowedTools Bash,Write,Edit,Skill -p',
  },
  codex: {
    npm: { '@openai/codex': '0.177.4' },
    api: RESPONSES,
    env: { MOCK_KEY: KEY },
    home: (project) => ({
      '.codex/config.toml': `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
[model_providers.mock]
name = "mock"
wire_api = "responses"
env_key = "MOCK_KEY"
[projects.${JSON.stringify(project.dir)}]
trust_level = "trusted"
`,
    }),
    turn: 'codex exec --sandbox danger-full-access --dangerously-bypass-hook-trust -c model_providers.mock.base_url=MOCK_URL/v1',
  },
  gemini: {
    npm: { '@google/gemini-cli': '0.72.0' },
    api: GEMINI,
    env: {
      GOOGLE_GEMINI_BASE_URL: 'MOCK_URL',
      GEMINI_API_KEY: KEY,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
    },
    home: () => ({
      '.gemini/settings.json': {
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      },
    }),
    turn: 'gemini --model gemini-2.5-pro --yolo --prompt',
  },
  copilot: {
    npm: { '@github/copilot': '1.0.102' },
    api: CHAT_COMPLETIONS,
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: 'MOCK_URL/v1',
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: 'mock',
      // It unpacks itself there, which takes seconds.
      COPILOT_CACHE_HOME: path.join(process.env.CHECKRIDE_TEST_TMP ?? tmpdir(), 'copilot'),
    },
    home: (project) => ({ '.copilot/config.json': { trustedFolders: [project.dir] } }),
    turn: 'copilot --allow-all-tools --no-auto-update --prompt',
  },
} satisfies Record<string, Client>;

export type ClientName = keyof typeof CLIENTS;

const SYSTEM_PATH = ['/usr/bin', '/bin', '/usr/sbin', '/sbin'];
const LOOPBACK_ONLY = ['unshare', '--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
let isolation: string[] | undefined;

/** A network namespace that holds only loopback, where the machine allows one. */
function isolated() {
  const env = { PATH: SYSTEM_PATH.join(':') };
  isolation ??= spawnSync('unshare', [...LOOPBACK_ONLY.slice(1), 'true'], { env }).status === 0 ? LOOPBACK_ONLY : [];
  return isolation;
}

export interface RunOptions {
  /** From the project. */
  cwd?: string;
  input?: string;
  /** Added to the otherwise empty environment. A `PATH` goes after the client's and this Node's directories. */
  env?: Variables;
}

/** Our own copy of a real client, with an empty environment, a temporary home, a dummy key and a scripted model. */
export async function mockedClient(name: ClientName, model: Model) {
  const client: Client = CLIENTS[name];
  const bin = path.join(await npmTools(client.npm), '.bin');
  const home = new Project(tempDir('home'));
  const requests: ModelRequest[] = [];

  /** Runs the client, or a program that starts it from `PATH`. */
  async function run(project: Project, command: string[], options: RunOptions = {}): Promise<Result> {
    home.write({ '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n', ...client.home?.(project) });
    const directories = [bin, path.dirname(process.execPath), options.env?.PATH ?? [], SYSTEM_PATH].flat();
    const env = { HOME: home.dir, SHELL: '/bin/bash', ...client.env, ...options.env, PATH: directories.join(':') };
    const { socket, close } = await serveModel(client.api, model, requests);
    const relay = [process.execPath, path.join(import.meta.dirname, 'relay.ts'), socket];
    const [program, ...args] = [...isolated(), ...relay, ...command];
    const { exitCode, stdout, stderr } = await execa(program, args, {
      cwd: project.path(options.cwd ?? '.'),
      env,
      extendEnv: false,
      input: options.input ?? '',
      reject: false,
      stripFinalNewline: false,
      killDescendants: true,
      timeout: 480_000,
    }).finally(close);
    return { exitCode: exitCode ?? -1, stdout, stderr };
  }

  const turn = (project: Project, prompt: string, options: RunOptions & { args?: string[] } = {}) =>
    run(project, [...client.turn.split(' '), prompt, ...(options.args ?? [])], options);

  return { requests, home, run, turn };
}
