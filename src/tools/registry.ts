import type { PlannedCheck } from '../model/plan.ts';
import { isSlot, PACK_NAMES, type PackName, type SlotName } from '../model/slots.ts';
import type { Adapter } from './adapter.ts';
import { shellcheck } from './bash/shellcheck/tool.ts';
import { shfmt } from './bash/shfmt/tool.ts';
import type { Tool } from './define-tool.ts';
import { deadcode } from './go/deadcode/tool.ts';
import { goBuild } from './go/go-build/tool.ts';
import { goTest } from './go/go-test/tool.ts';
import { goVet } from './go/go-vet/tool.ts';
import { gofmt } from './go/gofmt/tool.ts';
import { golangciLint } from './go/golangci-lint/tool.ts';
import { govulncheck } from './go/govulncheck/tool.ts';
import { staticcheck } from './go/staticcheck/tool.ts';
import { LANGUAGE_PACKS } from './language-packs.ts';
import type { Pack } from './pack.ts';
import { basedpyright } from './python/basedpyright/tool.ts';
import { black } from './python/black/tool.ts';
import { flake8 } from './python/flake8/tool.ts';
import { isort } from './python/isort/tool.ts';
import { mypy } from './python/mypy/tool.ts';
import { pylint } from './python/pylint/tool.ts';
import { pyright } from './python/pyright/tool.ts';
import { pytest } from './python/pytest/tool.ts';
import { ruff } from './python/ruff/tool.ts';
import { ty } from './python/ty/tool.ts';
import { astGrep } from './repo/ast-grep/tool.ts';
import { cspell } from './repo/cspell/tool.ts';
import { links } from './repo/links/tool.ts';
import { markdownlint } from './repo/markdownlint-cli2/tool.ts';
import { repoPack } from './repo/pack.ts';
import { prosecheck } from './repo/prosecheck/tool.ts';
import { rumdl } from './repo/rumdl/tool.ts';
import { typos } from './repo/typos/tool.ts';
import { unclaimed } from './repo/unclaimed/tool.ts';
import { vale } from './repo/vale/tool.ts';
import { cargoCheck } from './rust/cargo-check/tool.ts';
import { cargoDeny } from './rust/cargo-deny/tool.ts';
import { cargoMachete } from './rust/cargo-machete/tool.ts';
import { cargoMutants } from './rust/cargo-mutants/tool.ts';
import { cargoTest } from './rust/cargo-test/tool.ts';
import { clippy } from './rust/clippy/tool.ts';
import { nextest } from './rust/nextest/tool.ts';
import { rustfmt } from './rust/rustfmt/tool.ts';
import { terraform } from './terraform/terraform/tool.ts';
import { tflint } from './terraform/tflint/tool.ts';
import { tofu } from './terraform/tofu/tool.ts';
import { trivy } from './terraform/trivy/tool.ts';
import { astro } from './ts/astro/tool.ts';
import { attw } from './ts/attw/tool.ts';
import { biome } from './ts/biome/tool.ts';
import { buildScript } from './ts/build/tool.ts';
import { bunAudit } from './ts/bun-audit/tool.ts';
import { eslint } from './ts/eslint/tool.ts';
import { fallow } from './ts/fallow/tool.ts';
import { jest } from './ts/jest/tool.ts';
import { knip } from './ts/knip/tool.ts';
import { npmAudit } from './ts/npm-audit/tool.ts';
import { nuxt } from './ts/nuxt/tool.ts';
import { nx } from './ts/nx/tool.ts';
import { oxfmt } from './ts/oxfmt/tool.ts';
import { oxlint } from './ts/oxlint/tool.ts';
import { packContents } from './ts/pack-contents/tool.ts';
import { pnpmAudit } from './ts/pnpm-audit/tool.ts';
import { prettier } from './ts/prettier/tool.ts';
import { publint } from './ts/publint/tool.ts';
import { packageScript } from './ts/script/tool.ts';
import { smoke } from './ts/smoke/tool.ts';
import { snippetsDist } from './ts/snippets-dist/tool.ts';
import { snippets } from './ts/snippets/tool.ts';
import { stryker } from './ts/stryker/tool.ts';
import { stylelint } from './ts/stylelint/tool.ts';
import { svelteCheck } from './ts/svelte-check/tool.ts';
import { tsc } from './ts/tsc/tool.ts';
import { turbo } from './ts/turbo/tool.ts';
import { ultracite } from './ts/ultracite/tool.ts';
import { vitest } from './ts/vitest/tool.ts';
import { vp } from './ts/vp/tool.ts';
import { vueTsc } from './ts/vue-tsc/tool.ts';
import { xo } from './ts/xo/tool.ts';
import { yarnAudit } from './ts/yarn-audit/tool.ts';

/** Of the tools for one slot of a pack, the first is the default, and an earlier one wins when two are detected. */
const DEFINITIONS = [
  tsc,
  nuxt,
  astro,
  svelteCheck,
  vueTsc,
  prettier,
  oxlint,
  biome,
  eslint,
  xo,
  oxfmt,
  vp,
  stylelint,
  ultracite,
  astGrep,
  fallow,
  knip,
  vitest,
  jest,
  packageScript,
  pnpmAudit,
  npmAudit,
  yarnAudit,
  bunAudit,
  stryker,
  buildScript,
  turbo,
  nx,
  publint,
  attw,
  packContents,
  smoke,
  snippets,
  snippetsDist,
  goBuild,
  gofmt,
  golangciLint,
  staticcheck,
  goVet,
  deadcode,
  goTest,
  govulncheck,
  cargoCheck,
  rustfmt,
  clippy,
  cargoMachete,
  cargoTest,
  nextest,
  cargoDeny,
  cargoMutants,
  mypy,
  basedpyright,
  pyright,
  ty,
  ruff,
  black,
  isort,
  flake8,
  pylint,
  pytest,
  terraform,
  tofu,
  tflint,
  trivy,
  shfmt,
  shellcheck,
  markdownlint,
  links,
  cspell,
  vale,
  rumdl,
  typos,
  unclaimed,
  prosecheck,
] as const;

export const TOOLS: readonly Tool[] = DEFINITIONS;

/** The names of the tools that `init` can set up. */
export type ToolWithBlock = Extract<(typeof DEFINITIONS)[number], { init: true }>['name'];

export const PACKS: Readonly<Record<PackName, Pack>> = { ...LANGUAGE_PACKS, repo: repoPack };

const BY_NAME = new Map(TOOLS.map((tool) => [tool.name, tool]));

export function findTool(name: string): Tool | undefined {
  return BY_NAME.get(name);
}

export function toolOf({ name }: Pick<Adapter, 'name'>): Tool {
  const tool = findTool(name);
  if (!tool) throw new Error(`no tool is named ${name}`);
  return tool;
}

const ADAPTERS_BY_PACK = new Map(
  PACK_NAMES.map((pack) => [
    pack,
    TOOLS.filter(({ packs }) => packs.includes(pack)).flatMap(({ adapters }) => adapters),
  ]),
);

/** The default comes first. */
export function adaptersFor(pack: PackName, slot: SlotName): Adapter[] {
  return ADAPTERS_BY_PACK.get(pack)?.filter((adapter) => adapter.slot === slot) ?? [];
}

export function findAdapter(
  pack: PackName | undefined,
  slot: SlotName | undefined,
  name: string | null,
): Adapter | undefined {
  return pack && slot && adaptersFor(pack, slot).find((adapter) => adapter.name === name);
}

/** Whether a slot is about the whole repository, whatever its languages. */
export function isRepoSlot(name: string): boolean {
  return isSlot(name) && adaptersFor('repo', name).length > 0;
}

/** The adapter of a planned check, or `undefined` for a custom check. A tool that this build lacks is an error. */
export function adapterOf({ name, pack, slot, adapter }: PlannedCheck): Adapter | undefined {
  const found = findAdapter(pack, slot, adapter);
  if (!found && adapter !== null) throw new Error(`the check ${name} names the unknown tool ${adapter}`);
  return found;
}
