import type { PackName } from '../model/slots.ts';
import type { Adapter, AdapterDefinition } from './adapter.ts';
import type {
  Adoption,
  GuardPolicy,
  Prerequisites,
  ScriptUsage,
  StaticPolicy,
  Suppressions,
  ToolConfig,
} from './facets.ts';

/** All that checkride knows of one tool. Every facet must be there: `false` says that the tool has none. */
interface ToolDefinition<Name extends string, HasBlock extends boolean> {
  /** The tool's name, as the config and the reports spell it. */
  readonly name: Name;
  /** The languages that it serves. */
  readonly packs: readonly PackName[];
  /** How to run it: one for each slot that it can fill. A wrapper that adoption sees through has none. */
  readonly adapters: readonly AdapterDefinition[];
  readonly config: ToolConfig | false;
  /** With `false`, adoption finds the tool by detection alone. */
  readonly scripts: ScriptUsage | false;
  readonly adoption: Adoption | false;
  readonly guard: GuardPolicy | false;
  readonly suppressions: Suppressions | false;
  readonly staticOnly: StaticPolicy | false;
  /** The caches and reports that it leaves in a project, by the end of their paths. `*` stands for part of a name. */
  readonly leftovers: readonly string[] | false;
  readonly prerequisites: Prerequisites | false;
  /** Whether `init` can set it up. `generators/blocks/addable.ts` must then have its block, and otherwise must not. */
  readonly init: HasBlock;
}

type Facets = Omit<ToolDefinition<string, boolean>, 'name' | 'packs' | 'adapters' | 'init'>;

/** A tool as the registry holds it. A facet that it declined is `undefined`. */
export type Tool<Name extends string = string, HasBlock extends boolean = boolean> = {
  readonly name: Name;
  readonly packs: readonly PackName[];
  readonly adapters: readonly Adapter[];
  readonly init: HasBlock;
} & { readonly [Key in keyof Facets]: Exclude<Facets[Key], false> | undefined };

export function defineTool<Name extends string, HasBlock extends boolean>(
  definition: ToolDefinition<Name, HasBlock>,
): Tool<Name, HasBlock> {
  const { name, packs, init } = definition;
  const config = definition.config || undefined;
  const adapters = definition.adapters.map((adapter) => ({
    ...adapter,
    name,
    detect: { files: config?.files, packageKeys: config?.packageKeys, ...adapter.detect },
  }));
  return {
    name,
    packs,
    adapters,
    config,
    scripts: definition.scripts || undefined,
    adoption: definition.adoption || undefined,
    guard: definition.guard || undefined,
    suppressions: definition.suppressions || undefined,
    staticOnly: definition.staticOnly || undefined,
    leftovers: definition.leftovers || undefined,
    prerequisites: definition.prerequisites || undefined,
    init,
  };
}
