import { expect } from 'vitest';

import { expectExit } from '../../test/support/exit.ts';
import { BASELINE, keysIn } from '../../test/support/legacy-repo.ts';
import type { Files, Project } from '../../test/support/project.ts';

export interface DebtScenario {
  /** The name of the check, and the tool that `init` must choose for it. A custom check has `null`. */
  check: string;
  tool: string | null;
  /** Files that add a finding, and how the run must name it, as in `src/b.py:2:12`. */
  added: Files;
  reported: string;
  /** Files that fix at least one old finding. */
  fixed: Files;
  /** Each is a way to break the tool's config, or to stop it early. */
  broken: Files[];
}

/** Runs `action` with these files in place, and then puts back what was there. */
async function withFiles(repo: Project, files: Files, action: () => Promise<void>) {
  const before = Object.keys(files).map((file) => [file, repo.has(file) ? repo.read(file) : undefined] as const);
  repo.write(files);
  await action();
  for (const [file, text] of before) {
    if (text === undefined) repo.remove(file);
    else repo.write({ [file]: text });
  }
}

/** Takes a repository with old findings through the life of a baseline. Every run is a full one, which may ratchet. */
export async function expectDebtIsHeld(repo: Project, { check, tool, added, reported, fixed, broken }: DebtScenario) {
  expectExit(await repo.cli(['init', '--baseline']), 0);
  const [baseline, entries] = [repo.read(BASELINE), keysIn(repo, check)];
  expectExit(await repo.cli([]), 0);
  expect(repo.check(check)).toMatchObject({ adapter: tool, baselined: entries.length });

  await withFiles(repo, added, async () => {
    expect(expectExit(await repo.cli([]), 1)).toContain(reported);
    expect(repo.check(check).ok).toBe(false);
    expect(repo.check(check).reason).toBeUndefined();
  });

  for (const files of broken) {
    await withFiles(repo, files, async () => {
      const before = keysIn(repo, check);
      expectExit(await repo.cli([]), 1);
      expect(repo.check(check), JSON.stringify(files)).toMatchObject({ ok: false, reason: expect.any(String) });
      expect(repo.check(check).baselined).toBeUndefined();
      expect(keysIn(repo, check)).toEqual(before);
    });
  }

  await withFiles(repo, fixed, async () => {
    expectExit(await repo.cli([]), 0);
    expect(repo.read(BASELINE)).not.toBe(baseline);
    expect(keysIn(repo, check).length).toBeLessThan(entries.length);
  });
  expectExit(await repo.cli([]), 1);
  expect(repo.check(check).ok).toBe(false);
}
