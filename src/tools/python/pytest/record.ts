// Plugins such as pytest-pretty replace what pytest prints. So a plugin of ours records what happened, and the record
// is added to the end of the output.
import path from 'node:path';

import * as z from 'zod/mini';

import { readText, writeAtomic } from '../../../lib/fs/files.ts';
import { onlyOptions } from '../../../lib/process/arguments.ts';
import type { Finding } from '../../../model/finding.ts';
import { NAME_SEPARATOR, testListOf } from '../../../model/test-list.ts';
import type { ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { parseJson, shortfall, wholeLines } from '../../shared/parsing.ts';
import { asOperand } from '../../shared/reads.ts';

const MODULE = 'checkride_record';
const HEADING = "\n[checkride's record of the run]\n";

/** It takes itself out of the environment, so that neither the tests nor a pytest that they start will see it. */
const PLUGIN = String.raw`"""PYTEST_DONT_REWRITE"""
import json
import os
import re
import sys

RECORD = os.environ.pop("CHECKRIDE_RECORD")
for name, separator in (("PYTEST_PLUGINS", ","), ("PYTHONPATH", os.pathsep)):
    rest = os.environ.pop(name).partition(separator)[2]
    if rest:
        os.environ[name] = rest
sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]


class Recorder:
    def __init__(self, config):
        self.config = config
        self.failures = []
        self.ran = []
        self.passed = 0
        self.stopped = False

    def add_failure(self, report, rule):
        file, _, test = self.config.cwd_relative_nodeid(report.nodeid).partition("::")
        text = report.longreprtext
        frame = re.search(r"^%s:(\d+)" % re.escape(file), text, re.M)
        path, index, _ = getattr(report, "location", None) or (None, None, None)
        start = index + 1 if path == file and index is not None else None
        crash = getattr(getattr(report.longrepr, "reprcrash", None), "message", None)
        causes = [crash] if crash else re.findall(r"^E +(.+)", text, re.M) or [text]
        frames = re.findall(r"^(.+?\.py):(\d+): ", text, re.M)
        own = [each for each in frames if not re.search(r"^/|^\.\./|site-packages/", each[0])]
        self.failures.append({
            "file": file or None,
            "line": int(frame.group(1)) if frame else start,
            "rule": rule,
            "test": test,
            "cause": causes[-1].strip().partition("\n")[0][:300],
            "output": causes[-1].strip().partition("\n")[2][:20000],
            "thrownAt": {"file": own[-1][0], "line": int(own[-1][1])} if own else None,
        })

    def pytest_collectreport(self, report):
        if report.failed:
            self.add_failure(report, "error")

    def pytest_runtest_logreport(self, report):
        if report.when == "call" and not report.skipped:
            self.ran.append(self.config.cwd_relative_nodeid(report.nodeid).partition("::")[::2])
        if report.failed:
            self.add_failure(report, "error" if report.when in ("setup", "teardown") else "failed")
        elif report.passed and report.when == "call":
            self.passed += 1

    def pytest_keyboard_interrupt(self):
        self.stopped = True

    def pytest_unconfigure(self):
        totals = {"passed": self.passed, "failed": len(self.failures), "stopped": self.stopped}
        totals["ran"] = self.ran
        with open(RECORD, "w", encoding="utf-8") as record:
            record.writelines(json.dumps(line) + "\n" for line in self.failures + [totals])


def pytest_configure(config):
    # pytest cuts an explanation at 8 lines, which can be before the field that differs.
    limits = sys.modules.get("_pytest.assertion.truncate")
    if limits:
        limits.DEFAULT_MAX_LINES, limits.DEFAULT_MAX_CHARS = 100, 20000
    config.pluginmanager.register(Recorder(config))
`;

/** `start` must run pytest with these variables. */
export async function withRecord(
  context: RunContext,
  start: (env: Readonly<Record<string, string>>) => Promise<number>,
): Promise<number> {
  const [directory, record] = [path.join(context.stateDir, 'plugin'), path.join(context.scratchDir, 'record')];
  writeAtomic(path.join(directory, `${MODULE}.py`), PLUGIN);
  const exitCode = await start({
    CHECKRIDE_RECORD: record,
    PYTEST_PLUGINS: [MODULE, context.env['PYTEST_PLUGINS']].filter(Boolean).join(','),
    PYTHONPATH: [directory, context.env['PYTHONPATH']].filter(Boolean).join(path.delimiter),
  });
  context.print(HEADING + (readText(record) ?? ''));
  return exitCode;
}

const Failure = z.object({
  file: z.nullable(z.string()),
  line: z.nullable(z.number()),
  rule: z.enum(['failed', 'error']),
  test: z.string(),
  cause: z.string(),
  output: z.optional(z.string()),
  thrownAt: z.nullish(z.object({ file: z.string(), line: z.number() })),
});
const Totals = z.object({
  passed: z.number(),
  failed: z.number(),
  stopped: z.boolean(),
  ran: z.optional(z.array(z.tuple([z.string(), z.string()]))),
});

const nameOf = (test: string): string => test.replaceAll('::', NAME_SEPARATOR);

function findingOf(text: string, args: readonly string[]): Finding {
  const { file, line, rule, test, cause, output = '', thrownAt } = parseJson(text, Failure);
  const setup = onlyOptions(args, '-c', '--config-file', '--rootdir', '-p', '--import-mode');
  const rerun = file === null ? undefined : [[asOperand(file), test].filter(Boolean).join('::'), ...setup];
  return {
    file,
    line,
    rule,
    message: [test, cause || 'see the raw output'].filter(Boolean).join(': '),
    gates: true,
    test: { name: nameOf(test), output, thrownAt: thrownAt ?? undefined, rerun },
  };
}

const STOPPED = 'pytest stopped before it ran every test';

export function parseRecord({ text, exitCode, args }: ParseInput): ToolReport {
  const start = text.lastIndexOf(HEADING);
  if (start < 0) throw new Error('the record of the run is missing');
  const lines = wholeLines(text.slice(start + HEADING.length));
  const last = lines.pop();
  if (last === undefined) return { findings: [], incomplete: STOPPED };
  const { passed, failed, stopped, ran = [] } = parseJson(last, Totals);
  const findings = lines.map((line) => findingOf(line, args));
  if (stopped || exitCode === 2) return { findings, incomplete: STOPPED };
  return {
    findings,
    tests: testListOf(ran.map(([file, test]) => [file, nameOf(test)])),
    incomplete: passed + failed === 0 ? 'pytest ran no test' : shortfall('pytest', failed, findings.length),
  };
}
