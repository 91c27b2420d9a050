import type { Block, BlockFile, Contributions } from '../../model.ts';
import { MISE_VERSIONS, misePin } from '../mise/versions.ts';

/** Modules ask for the first patch release of the pinned Go, so that any patch release can build them. */
const GO_LINE = `go ${MISE_VERSIONS.go.replace(/\d+$/, '0')}`;

export const LIBRARY_MODULE = 'libs/slug';
export const BINARY_MODULE = 'apps/cli';

/** `uses` maps the module path of each workspace member that this one imports to its relative directory. */
function goMod(directory: string, module: string, uses: Readonly<Record<string, string>> = {}): BlockFile {
  // With these lines, `go mod tidy` and a build outside the workspace work too.
  const links = Object.entries(uses).flatMap(([name, at]) => [`require ${name} v0.0.0`, `replace ${name} => ${at}`]);
  return {
    path: directory === '.' ? 'go.mod' : `${directory}/go.mod`,
    text: `${[`module ${module}`, GO_LINE, ...links].join('\n\n')}\n`,
    starter: true,
  };
}

function project(
  module: string,
  library: string,
  binary: string,
  manifests: readonly BlockFile[],
): Partial<Contributions> {
  const values = { libraryPath: `${module}/${library}` };
  return {
    files: [
      ...manifests,
      { from: 'templates/go/slug', to: library, values, starter: true },
      { from: 'templates/go/cli', to: binary, values, starter: true },
    ],
    mise: misePin('go'),
    ignore: ['/bin/', '*.test', '*.out'],
  };
}

export const moduleStarter: Block = {
  provide: ({ name, module = '' }) => project(module, 'slug', `cmd/${name}`, [goMod('.', module)]),
};

export const goWorkStarter: Block = {
  provide: ({ module = '' }) => ({
    ...project(module, LIBRARY_MODULE, BINARY_MODULE, [
      {
        path: 'go.work',
        text: `${GO_LINE}\n\nuse (\n\t./${BINARY_MODULE}\n\t./${LIBRARY_MODULE}\n)\n`,
        starter: true,
      },
      goMod(LIBRARY_MODULE, `${module}/${LIBRARY_MODULE}`),
      goMod(BINARY_MODULE, `${module}/${BINARY_MODULE}`, {
        [`${module}/${LIBRARY_MODULE}`]: `../../${LIBRARY_MODULE}`,
      }),
      { from: 'templates/go/workspace', values: { appsPattern: `"${module.replaceAll('.', '[.]')}/apps/` } },
    ]),
    agents: [
      'Each directory in `libs/` and `apps/` is a module, listed in `go.work`. A library never imports an app. To import a module, add a `require` and a `replace` line for it.',
    ],
  }),
};
