import { callSites, type EventRecorder } from './recorder.ts';

/**
 * These list the environment only to hand it to a child, which is watched too, or to find their own variables, which
 * are in every key.
 */
const COPIERS =
  /^node:(child_process|internal\/(worker|test_runner|cluster|util\/debuglog))|\/node_modules\/(vite|vite-node|vitest|@vitest\/[^/]+|tinypool|jest-util|jest-worker|debug|obug|execa|tinyexec|npm-run-path|path-key|npm|@npmcli\/[^/]+|tsx)\//;

/** For each watched environment: records a read of all of it, and returns the object behind it. */
const readersOfAll = new WeakMap<object, () => object>();

const callerFile = (): string => callSites()[0]?.getFileName() ?? '';

/** Returns the file of the code that is listing the environment, if that is no read of it. */
function copierOnStack(): string | undefined {
  const [caller, outer] = callSites();
  const file = caller?.getFileName() ?? '';
  // A config can ask Vite for every variable.
  const isOnBehalf = caller?.getFunctionName() === 'loadEnv' && !COPIERS.test(outer?.getFileName() ?? '');
  return COPIERS.test(file) && !isOnBehalf ? file : undefined;
}

export function watchVariables(
  recorder: EventRecorder,
  variables: NodeJS.ProcessEnv,
  scope?: string,
): NodeJS.ProcessEnv {
  let copier: string | undefined;
  /** The names that `copier` has listed and not yet read. */
  let listed = new Set<string | symbol>();
  const record = (name: string | symbol): void => {
    if (typeof name === 'string' && !recorder.isQuiet) recorder.record('variable', name, scope);
  };
  const watched: NodeJS.ProcessEnv = new Proxy(variables, {
    get(target, name) {
      if (!(listed.has(name) && callerFile() === copier && listed.delete(name))) record(name);
      return Reflect.get(target, name);
    },
    has(target, name) {
      record(name);
      return Reflect.has(target, name);
    },
    getOwnPropertyDescriptor(target, name) {
      if (!(listed.has(name) && callerFile() === copier)) record(name);
      return Reflect.getOwnPropertyDescriptor(target, name);
    },
    ownKeys(target) {
      const names = Reflect.ownKeys(target);
      if (recorder.isQuiet) return names;
      copier = copierOnStack();
      listed = new Set(copier === undefined ? [] : names);
      if (copier === undefined) record('*');
      return names;
    },
    // Node's own object accepts only a plain assignment.
    set: (target, name, value, receiver) => Reflect.set(target, name, value, receiver === watched ? target : receiver),
  });
  readersOfAll.set(watched, () => {
    recorder.record('variable', '*', scope);
    return variables;
  });
  return watched;
}

/** A test may save the environment this way, and a proxy cannot be cloned. */
export function watchCloning(recorder: EventRecorder): void {
  recorder.watch(globalThis, 'structuredClone', (args) => {
    const readAll = readersOfAll.get(Object(args[0]));
    if (readAll) args[0] = readAll();
  });
}
