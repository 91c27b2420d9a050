/** Paths that checkride owns, from the project root. */
export const CONFIG_FILE = 'checkride.config.json';
export const BASELINE_FILE = 'checkride.baseline.json';
export const OUT_DIR = '.check';
export const RUNTIME_DIR = '.checkride';
export const MANIFEST_FILE: string = `${RUNTIME_DIR}/manifest.json`;

/** Survives between runs, inside the output directory: the cache, the lock and hook state. */
export const STATE_DIR = '.state';

/** Where project files are written before they are renamed into place. Only a killed command leaves it. */
export const STAGING_DIR = '.checkride-staging';

/** The variables that stand for a reviewer's flags. */
export const REVIEWER_VARIABLE: RegExp = /^CHECKRIDE_(OUT|CONFIG|DEFAULTS|PINS|BASE)$/;

/** Keeps cspell out of a file of ours. Unlike its `disable`, this also works under `loadDefaultConfiguration: false`. */
export const SKIP_SPELLING = 'cspell:ignoreRegExp /.+/';

/** Where Claude Code makes its worktrees. */
export const AGENT_WORKTREES = '.claude/worktrees';
export const COMMANDS_FILE = `${RUNTIME_DIR}/commands.json`;

/** GitHub reads workflows only here, from the top of the checkout. */
export const WORKFLOWS_DIR = '.github/workflows';

export const PRE_COMMIT_FILE = '.pre-commit-config.yaml';

/** Names the Node that runs the tools, for a repository whose own Node is too old to run checkride. */
export const TOOL_NODE_VARIABLE = 'CHECKRIDE_TOOL_NODE';
