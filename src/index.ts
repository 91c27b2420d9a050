export type { CommandFailure, CommandResult } from './commands/invoke.ts';
export type { Finding } from './model/finding.ts';
export type { IoOptions } from './model/io.ts';
export type { FileReport } from './report/creation.ts';

// checking
export { listChecks, type ListResult, runChecks, type RunOptions, type RunResult } from './commands/check.ts';
export { type DoctorOptions, type DoctorResult, runDoctor } from './commands/doctor.ts';
export { type FixOptions, type FixResult, runFix } from './commands/fix.ts';
export { runWatch, type WatchOptions, type WatchResult } from './commands/watch.ts';
export type { CheckSummary, Summary } from './model/summary.ts';

// setting up
export { type InitOptions, type InitResult, runInit } from './commands/init.ts';

// baseline
export type { BaselineItem } from './baseline/compare.ts';
export { type BaselineDiffOptions, type BaselineDiffResult, runBaselineDiff } from './commands/baseline-diff.ts';
export { type BaselineOptions, type BaselineResult, runBaseline } from './commands/baseline.ts';
export { type RecoverOptions, type RecoverResult, runRecover } from './commands/recover.ts';

// targets
export { runTargetAdd, type TargetAddOptions, type TargetAddResult } from './commands/target-add.ts';

// agents
export { type AgentSetupOptions, type AgentSetupResult, runAgentSetup } from './commands/agent-setup.ts';
export { type DirtyOptions, type DirtyResult, runDirty } from './commands/dirty.ts';
export { type GateOptions, type GateResult, runGate } from './commands/gate.ts';
export { type HooksOptions, type HooksResult, runHooksAdd, runHooksRemove } from './commands/hooks.ts';
export { type ProtectOptions, type ProtectResult, runProtect } from './commands/protect.ts';
export type { HarnessName, HookName } from './agents/names.ts';

// CI
export { type MergeOptions, type MergeResult, runMerge } from './commands/merge.ts';
export { type QaOptions, type QaResult, runQa } from './commands/qa.ts';
export { runTriage, type TriageOptions, type TriageResult } from './commands/triage.ts';
export type { QaSection } from './report/qa/qa.ts';
export type { Cause } from './report/triage.ts';
export { type GuardOptions, type GuardResult, runGuard } from './commands/guard.ts';
export type { Weakening, WeakeningKind } from './model/weakening.ts';

// growing
export { type GenerateOptions, type GenerateResult, runGenerate } from './commands/generate.ts';
export { runUpgrade, type UpgradeOptions, type UpgradeResult } from './commands/upgrade.ts';

// the shell
export type { CompletionsOptions, CompletionsResult } from './cli/completions/command.ts';
export { runCompletions, runProsecheckCompletions } from './cli/run-completions.ts';

// prosecheck
export {
  type ProsecheckConfigListOptions,
  type ProsecheckConfigListResult,
  runProsecheckConfigList,
} from './commands/prosecheck/config-list.ts';
export {
  type ProsecheckConfigSetOptions,
  type ProsecheckConfigSetResult,
  runProsecheckConfigSet,
} from './commands/prosecheck/config-set.ts';
export {
  type ProsecheckHookOptions,
  type ProsecheckHookResult,
  runProsecheckHook,
} from './commands/prosecheck/hook.ts';
export {
  type ProsecheckInitOptions,
  type ProsecheckInitResult,
  runProsecheckInit,
} from './commands/prosecheck/init.ts';
export {
  type ProsecheckInstallHooksOptions,
  type ProsecheckInstallHooksResult,
  runProsecheckInstallHooks,
} from './commands/prosecheck/install-hooks.ts';
export {
  type ProsecheckLintOptions,
  type ProsecheckLintResult,
  type ProsecheckReport,
  runProsecheckLint,
} from './commands/prosecheck/lint.ts';
export {
  type ProsecheckListRulesOptions,
  type ProsecheckListRulesResult,
  type ProsecheckRule,
  runProsecheckListRules,
} from './commands/prosecheck/list-rules.ts';
export {
  type ProsecheckStatusOptions,
  type ProsecheckStatusResult,
  runProsecheckStatus,
} from './commands/prosecheck/status.ts';
