export const PACK_NAMES = ['ts', 'go', 'rust', 'python', 'terraform', 'bash', 'repo'] as const;
export type PackName = (typeof PACK_NAMES)[number];
export type Language = Exclude<PackName, 'repo'>;

export const PACKAGE_MANAGERS = ['pnpm', 'npm', 'yarn', 'bun'] as const;
export type PackageManager = (typeof PACKAGE_MANAGERS)[number];

export type Order = 'first' | 'any' | 'middle' | 'single' | 'last' | number;

export interface Slot {
  readonly description: string;
  /** Runs only when the config names it, or `--only`, `--include` or `--all` asks for it. */
  readonly optIn?: true;
  readonly order?: Order;
  /** Seconds; 0 is no limit. */
  readonly timeout?: number;
}

const CATALOGUE = {
  types: { description: 'Type errors' },
  format: { description: 'Formatting' },
  lint: { description: 'Lint rules' },
  struct: { description: 'Structure rules' },
  dead: { description: 'Unused code and dependencies' },
  dupes: { description: 'Duplicated code', optIn: true },
  health: { description: 'Complexity', optIn: true },
  test: { description: 'Tests' },
  docs: { description: 'Markdown style' },
  links: { description: 'Links between files' },
  spell: { description: 'Spelling' },
  prose: { description: 'Writing style', optIn: true },
  review: { description: 'Rules in plain English', optIn: true, timeout: 0 },
  security: { description: 'Known vulnerabilities', optIn: true },
  mutation: { description: 'Mutation testing', optIn: true, order: 'single', timeout: 0 },
  build: { description: 'The build script', optIn: true, order: 10 },
  publint: { description: 'Package manifest', optIn: true, order: 20 },
  attw: { description: 'Published types', optIn: true, order: 20 },
  pack: { description: 'Tarball contents', optIn: true, order: 20 },
  smoke: { description: 'The built package imports', optIn: true, order: 20 },
  snippets: { description: 'Doc snippets, against the source', optIn: true },
  'snippets-dist': { description: 'Doc snippets, against the build', optIn: true, order: 20 },
  unclaimed: { description: 'Source files that no target checks' },
} as const satisfies Record<string, Slot>;

export type SlotName = keyof typeof CATALOGUE;

/** In the order that reports list them. */
export const SLOTS: Readonly<Record<SlotName, Slot>> = CATALOGUE;

export function isSlot(name: string): name is SlotName {
  return Object.hasOwn(CATALOGUE, name);
}

export const SLOT_NAMES: readonly SlotName[] = Object.keys(CATALOGUE).filter(isSlot);

/** Orders the names of checks as the catalogue does, with custom checks last. */
export function compareBySlot(left: string, right: string): number {
  const rankOf = (name: string): number => (isSlot(name) ? SLOT_NAMES.indexOf(name) : SLOT_NAMES.length);
  return rankOf(left) - rankOf(right);
}

export const DEFAULT_TIMEOUT_SECONDS = 600;

export const APP_KINDS = ['cli', 'api', 'web'] as const;
export type AppKind = (typeof APP_KINDS)[number];
