import { scriptCommand } from '../../../src/toolchain/package-manager.ts';
import type { Block, BlockFile, Contributions, Inputs } from '../../model.ts';
import { appPackage, identifierFor, type NewApp, placeholderModule } from './apps.ts';
import {
  BUILD_CONFIG,
  BUILD_SCRIPT,
  buildByReferences,
  buildConfig,
  buildOfMembers,
  BUILT_EXPORT,
  inAllApps,
} from './build.ts';
import { FIRST_LIB, firstAppKind, firstLibrary, layoutOf, managerOf } from './layout.ts';
import { appFiles, dependencyOn, dependencyTable, libraryFiles, memberName } from './members.ts';

const durationIn = (to: string): BlockFile => ({ from: 'templates/ts/duration', to, starter: true });

/** The first library of a workspace, and its first app, which uses it. */
function firstPackages(inputs: Inputs): { libraryFiles: BlockFile[]; app: NewApp } {
  const [library, kind = 'cli', { apps }] = [firstLibrary(inputs), firstAppKind(inputs), layoutOf(inputs)];
  const isPublished = inputs.addOns?.includes('library');
  return {
    libraryFiles: library ? [...libraryFiles(inputs, library, isPublished), durationIn(`${library}/src`)] : [],
    app: {
      kind,
      directory: apps ? `${apps}/${kind}` : '.',
      hasStarter: !inputs.withoutStarter,
      library: library && memberName(inputs, library),
    },
  };
}

function rootApp(inputs: Inputs, app: NewApp): Partial<Contributions> & Pick<Contributions, 'files' | 'packageJson'> {
  const { files, scripts, dependencies, devDependencies } = appPackage(inputs, app);
  const all = dependencyTable({ ...dependencies, ...dependencyOn(inputs, app.library) });
  return { files, devDependencies, packageJson: { private: true, scripts, dependencies: all } };
}

function flatLibrary({ license, withoutStarter }: Inputs): Partial<Contributions> {
  const sources = withoutStarter
    ? [placeholderModule('src', 'index', identifierFor('package'))]
    : [{ from: 'templates/ts/flat', starter: true as const }, durationIn(`src/${FIRST_LIB}`)];
  return {
    files: [...sources, { path: BUILD_CONFIG, data: buildConfig('.') }],
    packageJson: {
      ...(license === 'UNLICENSED' && { private: true }),
      exports: { '.': BUILT_EXPORT },
      files: ['dist'],
      scripts: { build: BUILD_SCRIPT, prepack: BUILD_SCRIPT },
    },
  };
}

export const flatStarter: Block = {
  provide(inputs) {
    if (!inputs.kind) return flatLibrary(inputs);
    const { app } = firstPackages(inputs);
    if (app.kind !== 'cli' || !app.hasStarter) return rootApp(inputs, app);
    const own = rootApp(inputs, { ...app, library: `../${FIRST_LIB}/index.ts` });
    return { ...own, files: [...own.files, durationIn(`src/${FIRST_LIB}`)] };
  },
};

export const monorepoStarter: Block = {
  provide(inputs) {
    const { libraryFiles: library, app } = firstPackages(inputs);
    const earlier = inputs.edition ? undefined : buildByReferences(inputs);
    const start = earlier ? `node ${app.directory}/dist/main.js` : inAllApps(inputs, 'start');
    return {
      files: [...library, ...appFiles(inputs, app), ...(earlier ? [{ path: BUILD_CONFIG, data: earlier.config }] : [])],
      packageJson: {
        private: true,
        scripts: { build: earlier?.script ?? buildOfMembers(inputs), start, dev: inAllApps(inputs, 'dev') },
      },
    };
  },
};

export const hybridStarter: Block = {
  provide(inputs) {
    const { libraryFiles: library, app } = firstPackages(inputs);
    const { files, packageJson, devDependencies = {} } = rootApp(inputs, app);
    const scripts = Object(packageJson['scripts']);
    const earlier = inputs.edition ? undefined : buildByReferences(inputs);
    const build = earlier?.script ?? `${buildOfMembers(inputs)} && ${scripts.build}`;
    return {
      files: [...library, ...(earlier ? [{ path: BUILD_CONFIG, data: earlier.config }] : files)],
      devDependencies,
      packageJson: { ...packageJson, scripts: { ...scripts, build } },
    };
  },
};

/** The workflow builds, because only a bundler finds some faults. */
export const buildStep: Block = {
  provide: (inputs) => ({ laterCiSteps: [{ name: 'Build', run: scriptCommand(managerOf(inputs), 'build') }] }),
};
