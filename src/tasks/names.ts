// What the name of a script, a target, a job or a program says about its work.
import type { SlotName } from '../model/slots.ts';

/** Matches a name that has one of the words, as in `test:unit`, `lint-js` or `checkTypes`. */
export function hasWord(words: string): (name: string) => boolean {
  const pattern = new RegExp(`(^|[^a-z])(${words})([^a-z]|$)`);
  return (name) => pattern.test(name.replaceAll(/(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase());
}

const TEST_WORDS = '(unit|smoke|doc|run|py|vi)?tests?|testing|e2e';
const LINT_WORDS = '[a-z]*lint(ers?|ing|s)?|vet';

/** Whether an unknown command under this name is a check. */
export const isCheckName = hasWord(`${TEST_WORDS}|${LINT_WORDS}|[a-z]*checks?|validate|validation|verify`);

/** Whether a known tool under this name is a check. */
export const mayBeCheckName = hasWord(
  '[a-z]*(types?|typing|format|fmt|style|spell)|formatting|spelling|tsc|prettier|biome|knip|dead(code)?|unused|deps|ci|qa|cov|coverage|specs?|unit|mypy|pyright|ruff|flake8|black|isort|clippy',
);

export const isBuildName = hasWord('[a-z]*build|compile|bundle');
export const isGeneratorName = hasWord('generate|gen|[a-z]+gen|sync|prepare|mockery|mocks|protoc');
export const isFixName = hasWord('[a-z]*fix|write|apply');
export const isFormatName = hasWord('[a-z]*(format|fmt)|prettify');
export const isIntegrationName = hasWord('e2e|integration|acceptance');

/** Whether the name says that it works beside a check, and is none itself: `test:watch`, `Upload test results`. */
export const isAuxiliaryName = hasWord(
  'watch|debug|ui|dev|open|headed|serve|staged|changed|commit|report|results?|inspect|update|updates|record|init|setup|set up|install|upload|download|start|stop|create|clean|cleanup|release|publish|deploy|bench|benchmarks?|fuzz|mutation|html|check out|commitlint|codegen|skip|comment|summary|notify|artifacts?',
);

const SLOT_WORDS: readonly (readonly [SlotName, (name: string) => boolean])[] = [
  ['types', hasWord('typecheck|types?|typing')],
  ['format', isFormatName],
  ['lint', hasWord(LINT_WORDS)],
  ['test', hasWord(`${TEST_WORDS}|coverage`)],
];

export function slotNamedBy(name: string): SlotName | undefined {
  return SLOT_WORDS.find(([, isNamed]) => isNamed(name))?.[0];
}
