import { parseIni } from '../../../lib/formats/ini.ts';
import { defineTool } from '../../define-tool.ts';
import type { SettingEdit, SettingValue, SettingWeakening } from '../../facets.ts';
import { pythonSections } from '../../shared/config-names.ts';
import { pytestAdapter } from './adapter.ts';
import { pytestScripts } from './scripts.ts';

const SELECTS_FEWER_TESTS = /^(-[km]|--(deselect|ignore|no-cov|co$|collect-only|lf))/;

const wordsIn = (values: readonly SettingValue[]): string[] => values.flatMap((value) => String(value).split(/\s+/));

function coverageFloorIn(values: readonly SettingValue[]): number {
  return Number(/--cov-fail-under[= ](\d+)/.exec(values.join(' '))?.[1] ?? 0);
}

/** `addopts` is a command line, so its flags are compared. */
function classifyAddedOptions({ key, before, after }: SettingEdit): SettingWeakening[] | undefined {
  if (!/(^|\.)addopts$/.test(key)) return undefined;
  const known = new Set(wordsIn(before));
  const change = `is now "${after.join(' ')}"`;
  const weakenings: SettingWeakening[] = [];
  if (wordsIn(after).some((word) => !known.has(word) && SELECTS_FEWER_TESTS.test(word)))
    weakenings.push({ kind: 'check', change });
  if (coverageFloorIn(after) < coverageFloorIn(before)) weakenings.push({ kind: 'threshold', change });
  return weakenings;
}

export const pytest = defineTool({
  name: 'pytest',
  packs: ['python'],
  adapters: [pytestAdapter],
  config: { files: ['pytest.ini', '.pytest.ini', 'pytest.toml', '.pytest.toml'], otherFiles: ['.coveragerc'] },
  scripts: pytestScripts,
  adoption: false,
  guard: {
    sections: pythonSections('(pytest|coverage)'),
    parsers: { '.coveragerc': parseIni },
    floors: true,
    classify: classifyAddedOptions,
  },
  suppressions: { comments: { 'coverage-line': /^pragma:\s*no\s*(?:cover|branch)/ } },
  staticOnly: false,
  leftovers: ['.pytest_cache', '.coverage', '.hypothesis'],
  prerequisites: false,
  init: false,
});
