import type { ProgramSpec } from '../../../model/program.ts';
import type { Scope } from '../../adapter.ts';

/** A framework that generates types, without which a project's own code does not check. */
export interface Framework {
  readonly name: string;
  readonly program: ProgramSpec & { readonly npm: string };
  /** The arguments that generate the types. */
  readonly syncArgs: readonly string[];
  /** Where they go, unless the config says otherwise. */
  readonly directory: string;
  /** Its config's names, without an extension. */
  readonly configs: readonly string[];
}

const SVELTE_KIT: Framework = {
  name: 'SvelteKit',
  program: { bin: 'svelte-kit', npm: '@sveltejs/kit' },
  syncArgs: ['sync'],
  directory: '.svelte-kit',
  configs: ['svelte.config', 'vite.config'],
};

export const ASTRO: Framework = {
  name: 'Astro',
  program: { bin: 'astro', npm: 'astro' },
  syncArgs: ['sync'],
  directory: '.astro',
  configs: ['astro.config'],
};

export const NUXT: Framework = {
  name: 'Nuxt',
  program: { bin: 'nuxt', npm: 'nuxt' },
  syncArgs: ['prepare'],
  directory: '.nuxt',
  configs: ['nuxt.config', '.config/nuxt'],
};

export const FRAMEWORKS: readonly Framework[] = [NUXT, ASTRO, SVELTE_KIT];

export const dependsOn = ({ packageJson }: Scope, name: string): boolean =>
  packageJson?.dependencies[name] !== undefined;

/** The first of these configs that the directory has, with any extension that code may have. */
export function findConfig({ files }: Scope, stems: readonly string[]): string | undefined {
  return files.find((file) =>
    stems.some((stem) => file.startsWith(stem) && /^\.[cm]?[jt]s$/.test(file.slice(stem.length))),
  );
}

/** Nuxt 2 generates no types, and has no `typecheck` command. */
const isNuxt2 = ({ packageJson }: Scope): boolean => /^\D*[0-2]\b/.test(packageJson?.dependencies['nuxt'] ?? '');

/** The framework of the application in this directory. A plugin for one depends on it too, but has no config. */
export function frameworkOf(scope: Scope): Framework | undefined {
  return FRAMEWORKS.filter((framework) => framework !== NUXT || !isNuxt2(scope)).find(
    ({ program, configs }) => dependsOn(scope, program.npm) && findConfig(scope, configs) !== undefined,
  );
}

/** The commands with which a script generates a framework's types. */
export const SYNC_COMMANDS: readonly string[] = [
  ...FRAMEWORKS.map(({ program, syncArgs }) => [program.bin, ...syncArgs].join(' ')),
  'nuxi prepare',
];
