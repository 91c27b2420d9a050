import type { FindingsFormat } from './findings-format.ts';
import type { Origin } from './plan.ts';
import type { PinSource } from './program.ts';
import type { ReasonCode } from './reasons.ts';
import type { Language, PackName, SlotName } from './slots.ts';

/** One check in `summary.json`. An optional field is absent when it does not apply. */
export interface CheckSummary {
  name: string;
  adapter: string | null;
  description: string;
  /** False only for a check that failed. */
  ok: boolean;
  /** -1 for a tool that timed out or did not start, `null` for a skipped check. */
  exit_code: number | null;
  duration_ms: number;
  /** The main artifact, from the output directory. */
  output_file: string | null;
  skipped?: true;
  /** Why it was skipped, or a failure that its findings do not account for. */
  reason?: string;
  /** Present for the reasons that a script may want to tell apart. */
  reason_code?: ReasonCode;
  /** With `not-installed`: the command that mends it. */
  install?: string;
  /** With `need-failed`: the check whose failure kept it from running. */
  blocked_by?: string;
  /** How many findings the baseline holds. */
  baselined?: number;
  cached?: true;
  /** For a test runner whose files are cached one by one. Its artifact covers only those that ran. */
  test_files?: { ran: number; reused: number };
  /** The test files, or else the check, that have both failed and passed on the same inputs. */
  flaky?: string[];
  origin?: Origin;
  detected_by?: string;
  argv?: string[];
  /** How the findings of a custom check are read. */
  findings_format?: FindingsFormat;
  pin_source?: PinSource;
  tool_version?: string;
  target?: string;
  slot?: SlotName;
  pack?: PackName;
  /** The full names of the checks that must pass first. */
  needs?: string[];
  /** From the project root. */
  cwd?: string;
  /** Only after `merge`: how many shards each ran a share of its files. The artifact is then checkride's, not the tool's. */
  shards?: number;
  /** Only after `merge`: where the project was when this check ran, which paths in its artifact may start with. */
  root?: string;
}

/** What a run covered. */
export interface RunSummary {
  /** Something narrowed the run, so its green is not the project's. */
  partial: boolean;
  only?: string[];
  skip?: string[];
  include?: string[];
  all?: true;
  changed?: true;
  staged?: true;
  static_only?: true;
  discover?: true;
  /** As in `2/3`. */
  shard?: string;
}

export interface GitSummary {
  /** `null` before the first commit. */
  head: string | null;
  dirty: boolean;
  base?: { ref: string; sha: string };
}

/** `summary.json`. Under one `schema_version`, fields are only ever added. */
export interface Summary {
  schema_version: 1;
  timestamp: string;
  ok: boolean;
  /** The checks that ran or were answered from the cache. With 0, nothing was verified. */
  checks_run: number;
  total_duration_ms: number;
  run: RunSummary;
  git?: GitSummary;
  targets?: { name: string; pack: Language; root: string }[];
  checks: CheckSummary[];
}
