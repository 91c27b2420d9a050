import path from 'node:path';

import { packageDirectories } from '../../../project/find-upward.ts';
import { readPackageJson } from '../../../project/package-json.ts';
import type { Detection, Scope } from '../../adapter.ts';
import { dependsOn, frameworkOf, NUXT } from '../shared/frameworks.ts';
import { workspaceProjects } from './projects.ts';

const hasTsconfig = ({ cwd, source }: Scope): boolean => source.isFile(path.join(cwd, 'tsconfig.json'));
const isNuxtApp = (scope: Scope): boolean => frameworkOf(scope) === NUXT && hasTsconfig(scope);

/** The top of a workspace may hold a dependency only for its members, whose tsconfigs these tools would not find. */
const isOneProject = (scope: Scope): boolean =>
  frameworkOf(scope) !== undefined || workspaceProjects(scope).every((project) => project === 'tsconfig.json');

/** Whether a project uses each checker that sees more than tsc does. The first that it uses gets the slot. */
const IS_USED = {
  nuxt: isNuxtApp,
  astro: (scope) => dependsOn(scope, '@astrojs/check') && isOneProject(scope),
  'svelte-check': (scope) =>
    dependsOn(scope, 'svelte-check') && scope.files.some((file) => file.endsWith('.svelte')) && isOneProject(scope),
  'vue-tsc': (scope) => dependsOn(scope, 'vue-tsc') && !isNuxtApp(scope) && workspaceProjects(scope).length > 0,
} satisfies Record<string, (scope: Scope) => boolean>;

const checkerOf = (scope: Scope): string | undefined =>
  Object.entries(IS_USED).find(([, isUsed]) => isUsed(scope))?.[0];

/** Vite+ checks types as it lints, so its projects may have a tsconfig and no TypeScript. */
function leavesTypesToVitePlus(scope: Scope): boolean {
  const listsTypeScript = (directory: string): boolean =>
    readPackageJson(directory, scope.source)?.dependencies['typescript'] !== undefined;
  return dependsOn(scope, 'vite-plus') && !packageDirectories(scope).some(listsTypeScript);
}

/** A tsconfig shows tsc only when none of the other checkers, which read it too, is there. */
export const TSC_DETECTION: Detection = {
  files: [],
  when(scope) {
    if (checkerOf(scope) !== undefined || leavesTypesToVitePlus(scope)) return undefined;
    return hasTsconfig(scope) ? 'tsconfig.json' : workspaceProjects(scope)[0];
  },
};

export function detectionOf(checker: keyof typeof IS_USED): Detection {
  return {
    when: (scope) => (checkerOf(scope) === checker ? 'package.json' : undefined),
    // Each sees only its own kind of component, so an Astro site with Svelte in it needs both.
    beside: (scope) => (IS_USED[checker](scope) ? 'package.json' : undefined),
  };
}
