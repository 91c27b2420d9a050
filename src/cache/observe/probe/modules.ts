import Module from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import vm from 'node:vm';
import workerThreads from 'node:worker_threads';

import { stringAt, stringsIn } from '../../../lib/unknown.ts';
import { pathOf, recordAccess } from './files.ts';
import type { EventRecorder } from './recorder.ts';

const PACKAGE_NAME = /^(@[^/]+\/)?[^/]+/;
/** Up to this version, Node's loader was shown to read modules through `node:fs`. */
export const HAS_OPEN_LOADER: boolean = Number.parseInt(process.versions.node) <= 26;
const EXTENSIONS = ['', '.js', '.json', '.node'];

/** Node looks for a module in native code, so this records the places where one would have won over `found`. */
function recordSearch(
  recorder: EventRecorder,
  request: string,
  directories: readonly string[],
  found: string | undefined,
): void {
  if (request.startsWith('.') || request.startsWith('/')) {
    const base = path.resolve(directories[0] ?? '/', request);
    const extensions = [...new Set([...EXTENSIONS, ...Object.keys(Object(Reflect.get(Module, '_extensions')))])];
    for (const file of [base, `${base}/index`].flatMap((stem) => extensions.map((extension) => stem + extension))) {
      if (file === found) return;
      recordAccess(recorder, 'read', file);
      if (file === base + extensions.at(-1)) recordAccess(recorder, 'read', `${base}/package.json`);
    }
    return;
  }
  // Packages that are found change only with an install, which the key of every check holds.
  const name = PACKAGE_NAME.exec(request)?.[0] ?? request;
  if (found === undefined)
    for (const directory of directories) recordAccess(recorder, 'exists', path.join(directory, name));
  if (found === undefined || (name !== request && !found.endsWith(request)))
    recorder.record('resolve', found ?? request);
}

/** These two open files in native code. */
function recordBuiltin(recorder: EventRecorder, name: unknown): void {
  if (name === 'node:sqlite' || name === 'node:wasi' || name === 'wasi') recorder.record('unknown', `used ${name}`);
}

function hookImports(recorder: EventRecorder): { deregister(): void } {
  const record = (specifier: string, parent: string | undefined, url: string | undefined): void => {
    if (url?.startsWith('file:')) recordAccess(recorder, 'module', fileURLToPath(url), true);
    else recordBuiltin(recorder, url);
    if (
      url !== undefined &&
      (!parent?.startsWith('file:') || (parent.includes('/node_modules/') && url.includes('/node_modules/')))
    )
      return;
    const named = /^(\.{0,2}\/|file:)/.test(specifier) ? URL.parse(specifier, parent ?? 'file:///') : null;
    // A name that differs from the file's is a link, or was completed by a loader.
    if (named?.protocol === 'file:' && named.href !== url && !named.href.includes('/node_modules/')) {
      recordAccess(recorder, 'read', fileURLToPath(named));
      recorder.record('resolve', fileURLToPath(named));
    }
  };
  return Module.registerHooks({
    resolve(specifier, context, nextResolve) {
      let url: string | undefined;
      try {
        // Node's own resolver is next, and its result says all. That of `require` is watched where it searches.
        const resolve = (): ReturnType<typeof nextResolve> => nextResolve(specifier, context);
        const resolved = new Set(context.conditions).has('import') ? recorder.quietly(resolve) : resolve();
        url = resolved.url;
        return resolved;
      } finally {
        recorder.safely(() => record(specifier, context.parentURL, url));
      }
    },
  });
}

/**
 * A hook also shows the imports that fail, but can change what works. With one, Node 22 crashes when the older kind of
 * hook is in use, and Node drops the options of `require.resolve` that a runner in a VM relies on. Without one, the
 * loader's own reads show which modules were loaded.
 */
function watchImports(recorder: EventRecorder): void {
  const watchLoader = (): void => {
    recorder.findsModulesByReads = true;
    recorder.watch(Module, '_load', ([name]) => recordBuiltin(recorder, name));
    process.once('exit', () => {
      for (const entry of stringsIn(Reflect.get(process, 'moduleLoadList')))
        recordBuiltin(recorder, entry.replace('NativeModule ', 'node:'));
    });
    if (!HAS_OPEN_LOADER) recorder.record('unknown', 'uses a module loader that cannot be watched');
  };
  const options = [...process.execArgv, process.env['NODE_OPTIONS']].join(' ');
  const isLoaderThread = workerThreads.isInternalThread;
  if (isLoaderThread || /--(experimental-vm-modules|(experimental-)?loader)\b/.test(options)) {
    watchLoader();
    return;
  }
  const hooks = hookImports(recorder);
  recorder.watch(Module, 'register', () => {
    hooks.deregister();
    watchLoader();
  });
}

/** Test runners evaluate a module themselves, under its file's name, whether or not they had to read it again. */
function watchEvaluation(recorder: EventRecorder): void {
  const record = (code: unknown, options: unknown): void => {
    const name =
      typeof options === 'string' ? options : (stringAt(options, 'filename') ?? stringAt(options, 'identifier'));
    const file = name?.startsWith('file:') ? pathOf(new URL(name)) : name?.replace(/\?.*/s, '');
    if (!file?.startsWith('/')) return;
    recordAccess(recorder, 'module', file);
    // Coverage is a list of offsets in this code.
    if (String(code).includes(`${recorder.settings.top}/`) && !file.includes('/node_modules/'))
      recorder.record('location', '');
  };
  for (const name of ['Script', 'runInThisContext', 'SourceTextModule'])
    recorder.watch(vm, name, ([code, options]) => record(code, options));
  for (const name of ['compileFunction', 'runInContext', 'runInNewContext'])
    recorder.watch(vm, name, ([code, , options]) => record(code, options));
}

export function watchModules(recorder: EventRecorder): void {
  watchImports(recorder);
  watchEvaluation(recorder);
  recorder.watch(Module, '_findPath', undefined, ([request, directories], _, found) => {
    if (typeof found === 'string') recordAccess(recorder, 'module', found, true);
    recordSearch(recorder, String(request), stringsIn(directories), typeof found === 'string' ? found : undefined);
  });
  recorder.watch(process, 'getBuiltinModule', ([name]) => recordBuiltin(recorder, name));
}
