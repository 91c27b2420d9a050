import type { Block, BlockFile, Inputs } from '../../model.ts';
import { FIRST_APP, FIRST_LIB, layoutOf, sourceCondition } from './layout.ts';
import {
  appScripts,
  BUILD_CONFIG,
  BUILD_SCRIPT,
  buildConfig,
  BUILT_EXPORT,
  dependenciesOn,
  memberFiles,
  referenceTo,
} from './members.ts';

const APP = `apps/${FIRST_APP}`;

const libOf = (inputs: Inputs): string => `${layoutOf(inputs).libs}/${FIRST_LIB}`;

/** The first library, and an app in `directory` that uses it. */
function libAndApp(inputs: Inputs, directory: string): BlockFile[] {
  const values = { main: `${directory && `${directory}/`}src/main.ts`, condition: sourceCondition(inputs) };
  return [
    ...memberFiles(inputs, { kind: 'lib', directory: libOf(inputs), uses: [] }),
    { from: 'templates/ts/duration', to: `${libOf(inputs)}/src`, starter: true },
    { from: 'templates/ts/app', to: directory, starter: true },
    { from: 'templates/ts/e2e', to: 'test/e2e', values, starter: true },
  ];
}

export const flatStarter: Block = {
  provide: ({ license }) => ({
    files: [
      { from: 'templates/ts/flat', starter: true },
      { from: 'templates/ts/duration', to: `src/${FIRST_LIB}`, starter: true },
      { path: BUILD_CONFIG, data: buildConfig('.', []) },
    ],
    packageJson: {
      ...(license === 'UNLICENSED' && { private: true }),
      exports: { '.': BUILT_EXPORT },
      files: ['dist', '!dist/.tsbuildinfo'],
      scripts: { build: BUILD_SCRIPT, prepublishOnly: BUILD_SCRIPT },
    },
  }),
};

export const monorepoStarter: Block = {
  provide: (inputs) => ({
    files: [
      ...libAndApp(inputs, APP),
      ...memberFiles(inputs, { kind: 'app', directory: APP, uses: [libOf(inputs)] }),
      { path: BUILD_CONFIG, data: { files: [], references: [referenceTo(libOf(inputs)), referenceTo(APP)] } },
    ],
    packageJson: { private: true, scripts: { build: BUILD_SCRIPT, start: `node ${APP}/dist/main.js` } },
  }),
};

export const hybridStarter: Block = {
  provide: (inputs) => ({
    files: [...libAndApp(inputs, ''), { path: BUILD_CONFIG, data: buildConfig('.', [libOf(inputs)]) }],
    packageJson: {
      private: true,
      scripts: { build: BUILD_SCRIPT, ...appScripts(inputs) },
      dependencies: dependenciesOn(inputs, [libOf(inputs)]),
    },
  }),
};
