// Jest runs each test file in a sandbox. The host is the code around it, which Node loads once for all of them.
import Module from 'node:module';

import { type Probe, SHARED_SCOPE } from '../../../model/observation.ts';

/** It changes a module's exports in place, or returns new ones. It throws if they are not as it expects. */
export type Patch = (exports: object) => object | void;

/** A fault in the driver makes the run unknown, and never reaches Jest. */
export function guarded(probe: Probe, work: () => void): void {
  try {
    work();
  } catch (error) {
    probe.record('unknown', `runs Jest in a way that cannot be watched (${String(error)})`, SHARED_SCOPE);
  }
}

function patchExports(module: object, patch: Patch): void {
  const patched = patch(Reflect.get(module, 'exports'));
  if (patched) Reflect.set(module, 'exports', patched);
}

/** Patches each host module as it is loaded. A key is a file's path below `node_modules`. */
export function patchModules(probe: Probe, patches: Readonly<Record<string, Patch>>): void {
  const byPath = new Map(Object.entries(patches));
  replaceMethod(Module.prototype, 'load', (load: (file: string) => void, module, file) => {
    load(file);
    const patch = byPath.get(file.replace(/^.*\/node_modules\//, ''));
    if (patch) guarded(probe, () => patchExports(module, patch));
  });
}

/** Like `wrapMethod`, but it also hands over the object, and throws if there is no such method. */
export function replaceMethod<Args extends unknown[], Result>(
  owner: unknown,
  name: string,
  replacement: (original: (...args: Args) => Result, self: object, ...args: Args) => Result,
): void {
  const original: unknown = Reflect.get(Object(owner), name);
  const isReplaced =
    typeof original === 'function' &&
    Reflect.set(Object(owner), name, function (this: object, ...args: Args): Result {
      return replacement((...given) => Reflect.apply(original, this, given), this, ...args);
    });
  if (!isReplaced) throw new Error(`it has no ${name}`);
}

/** Jest's exports cannot be assigned to, so this returns a copy in which `name` can be. */
export function withWritable(exports: object, name: string): object {
  const value: unknown = Reflect.get(exports, name);
  const descriptors = Object.getOwnPropertyDescriptors(exports);
  return Object.defineProperties({}, { ...descriptors, [name]: { value, enumerable: true, writable: true } });
}

/** Follows properties through classes and instances too. */
export const memberAt = (value: unknown, ...names: readonly string[]): unknown =>
  names.reduce((owner, name) => Reflect.get(Object(owner), name), value);

/** An ES module has a URL here, and in the sandbox a path. */
export const isHostModule = (file: string): boolean =>
  file.startsWith('file:') || memberAt(Module, '_cache', file) !== undefined;
