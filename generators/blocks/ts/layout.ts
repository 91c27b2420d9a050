import type { AppKind, PackageManager } from '../../../src/model/slots.ts';
import { ADOPTED, type Answers } from '../../model.ts';

/** Where a TypeScript shape keeps its code. */
export interface ShapeLayout {
  /** The root package has sources of its own. */
  readonly hasRootSources: boolean;
  /** The directory of the workspace's apps. */
  readonly apps?: string;
  /** The directory of the workspace's libraries. */
  readonly libs?: string;
}

const LAYOUTS: Readonly<Record<string, ShapeLayout>> = {
  monorepo: { hasRootSources: false, apps: 'apps', libs: 'libs' },
  hybrid: { hasRootSources: true, libs: 'packages' },
};

export const FIRST_LIB = 'duration';

export function layoutOf({ shape }: Answers): ShapeLayout {
  return LAYOUTS[shape] ?? { hasRootSources: true };
}

/** The kind of the app that `init` writes. A flat library has none. */
export function firstAppKind(answers: Answers): AppKind | undefined {
  return answers.kind ?? (layoutOf(answers).libs ? 'cli' : undefined);
}

/** The kind of the app whose sources are at the root, if there is one. */
export function rootAppKind(answers: Answers): AppKind | undefined {
  return layoutOf(answers).hasRootSources ? firstAppKind(answers) : undefined;
}

/** The directory of the library that `init` writes in a workspace. */
export function firstLibrary(answers: Answers): string | undefined {
  const { libs } = layoutOf(answers);
  return libs && !answers.withoutStarter ? `${libs}/${FIRST_LIB}` : undefined;
}

export function isAdopted({ shape }: Answers): boolean {
  return shape === ADOPTED;
}

export function managerOf({ pm = 'pnpm' }: Answers): PackageManager {
  return pm;
}

export function workspaceGlobs(answers: Answers): string[] {
  const { apps, libs } = layoutOf(answers);
  return [apps, libs].flatMap((directory) => (directory ? [`${directory}/*`] : []));
}

export function sourceDirectories(answers: Answers): string[] {
  return [
    ...(layoutOf(answers).hasRootSources ? ['src'] : []),
    ...workspaceGlobs(answers).map((glob) => `${glob}/src`),
  ];
}

/** The export condition under which a workspace package resolves to its sources, so that no check needs a build. */
export function sourceCondition(answers: Answers): string | undefined {
  return layoutOf(answers).libs && `@${answers.scope}/source`;
}

export function rootPackageName(answers: Answers): string {
  const { scope, name } = answers;
  return scope === undefined || layoutOf(answers).libs ? name : `@${scope}/${name}`;
}
