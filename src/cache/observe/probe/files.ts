import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { stringAt, valueAt } from '../../../lib/unknown.ts';
import type { EventRecorder, Hook } from './recorder.ts';

const { existsSync, readdirSync, readFileSync, statSync } = fs;
const realpath = fs.realpathSync.native;
const { O_APPEND, O_RDWR, O_TRUNC, O_WRONLY } = fs.constants;
// A test may mock `process.cwd`, which does not move its reads.
const cwd = process.cwd.bind(process);

const TWO_PATHS = /^(copyFile|cp|link|symlink|rename)$/;

type Access = 'read' | 'stat' | 'module' | 'exists' | 'listing';

/** The absolute path that an argument of `node:fs` names. A descriptor names none, as it was seen when it was opened. */
export function pathOf(value: unknown): string | undefined {
  const name = ArrayBuffer.isView(value)
    ? Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString()
    : value;
  if (typeof name === 'string')
    return name.includes('\0') ? undefined : path.resolve(name.startsWith('/') ? '/' : cwd(), name);
  const href = typeof value === 'object' && value !== null && 'href' in value ? String(value.href) : '';
  return href.startsWith('file:') ? fileURLToPath(href) : undefined;
}

/** Records a path as absent if it is, so that one that disappears later in the run is noticed. */
export function recordAccess(
  recorder: EventRecorder,
  access: Access,
  file: string | undefined,
  isKnownToExist: boolean = false,
): void {
  const scope = file && recorder.scopeOf(access, file);
  if (!file || !scope || !recorder.isNew(`${access}?${file}`, scope)) return;
  // Node reads a module right after it resolves it.
  if (access === 'module') recorder.isNew(`read?${file}`, scope);
  const isPresent = isKnownToExist || existsSync(file);
  recorder.record(isPresent ? access : 'absent', file, scope);
  // A runner's read of a module has a scope of its own, and is by its real path.
  if (
    access === 'module' ||
    scope === file ||
    file.startsWith(`${recorder.settings.top}/node_modules/`) ||
    /^\/(dev|proc)\//.test(file)
  )
    return;
  // The way to a file may be a link in a temporary directory, which is no input.
  const real = isPresent
    ? realpath(file)
    : existsSync(path.dirname(file)) && path.join(realpath(path.dirname(file)), path.basename(file));
  if (real && real !== file) recorder.record(isPresent ? access : 'absent', real, scope);
}

function recordTree(recorder: EventRecorder, start: string | undefined, withContent: boolean): void {
  if (start === undefined || !existsSync(start) || !statSync(start).isDirectory()) {
    recordAccess(recorder, 'read', start);
    return;
  }
  recordAccess(recorder, 'listing', start);
  for (const entry of readdirSync(start, { recursive: true, withFileTypes: true })) {
    const file = path.join(entry.parentPath, entry.name);
    if (entry.isDirectory() || entry.isSymbolicLink()) recordAccess(recorder, 'listing', file);
    if (withContent && !entry.isDirectory()) recordAccess(recorder, 'read', file);
  }
}

function holds(file: string, data: unknown, options: unknown): boolean {
  const encoding = stringAt(options, 'encoding') ?? stringAt(options) ?? 'utf8';
  if (!/^utf-?8$/.test(encoding)) return false;
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  return bytes instanceof Uint8Array && statSync(file).size === bytes.length && readFileSync(file).equals(bytes);
}

/** The name of a temporary directory is known only once it has been made. */
function watchTemporaryDirectories(recorder: EventRecorder): void {
  const created = (result: unknown): void => {
    const directory = pathOf(valueAt(result, 'path') ?? result);
    if (directory !== undefined) for (const name of [directory, realpath(directory)]) recorder.record('create', name);
  };
  const createdLater = (result: unknown): void => recorder.safely(() => created(result));
  for (const name of ['mkdtemp', 'mkdtempDisposable']) {
    recorder.watch(fs, `${name}Sync`, undefined, (_, __, result) => created(result));
    recorder.watch(
      fs.promises,
      name,
      undefined,
      (_, __, result) => void Promise.resolve(result).then(createdLater, () => {}),
    );
  }
  recorder.watch(fs, 'mkdtemp', (args) => {
    const callback = args.at(-1);
    if (typeof callback !== 'function') return;
    args[args.length - 1] = (error: unknown, directory: unknown): unknown => {
      createdLater(directory);
      return Reflect.apply(callback, undefined, [error, directory]);
    };
  });
}

/** Watches every function of `node:fs` that takes a path, in its three forms. */
export function watchFiles(recorder: EventRecorder): void {
  const access =
    (kind: Access): Hook =>
    ([file]) =>
      recordAccess(recorder, kind, pathOf(file));
  const write = (file: string | undefined): void => {
    if (file !== undefined) recorder.record(existsSync(file) ? 'overwrite' : 'create', file);
  };
  /** What the file held before still shows afterwards. */
  const modify: Hook = ([name]) => {
    recordAccess(recorder, 'read', pathOf(name));
    write(pathOf(name));
  };
  const remove = (name: unknown, isForced: boolean): void => {
    const file = pathOf(name);
    if (!isForced) recordAccess(recorder, 'exists', file);
    if (file !== undefined) recorder.record('remove', file);
  };
  const rewritten = new Set<string | undefined>();
  const open: Hook = (args, self) => {
    const [name, flags] = args;
    const bits = typeof flags === 'number' ? flags : 0;
    const letters = typeof flags === 'string' ? flags : '';
    // `writeFile` opens the file through this function.
    if (rewritten.delete(pathOf(name)) && recorder.callers()[0] === 'node:fs') return;
    if (letters.includes('x')) recordAccess(recorder, 'exists', pathOf(name));
    if (letters.includes('w') || bits & O_TRUNC) write(pathOf(name));
    else if (/[a+]/.test(letters) || bits & (O_WRONLY | O_RDWR | O_APPEND)) modify(args, self, undefined);
    else recordAccess(recorder, 'read', pathOf(name));
  };
  const list: Hook = ([name, options]) =>
    valueAt(options, 'recursive')
      ? recordTree(recorder, pathOf(name), false)
      : recordAccess(recorder, 'listing', pathOf(name));
  const copy: Hook = ([from, to]) => {
    recordTree(recorder, pathOf(from), true);
    write(pathOf(to));
  };

  const hooks: Record<string, Hook> = {
    readFile([name]) {
      const isImport = recorder.findsModulesByReads && /\.[cm]?[jt]sx?$/.test(pathOf(name) ?? '');
      recordAccess(recorder, isImport ? 'module' : 'read', pathOf(name));
    },
    openAsBlob: access('read'),
    stat: access('stat'),
    lstat: access('stat'),
    readlink: access('read'),
    access: ([name, mode]) => recordAccess(recorder, mode === fs.constants.X_OK ? 'read' : 'exists', pathOf(name)),
    exists: access('exists'),
    realpath: access('exists'),
    readdir: list,
    opendir: list,
    open,
    writeFile([name, data, options], self) {
      const [file, flag] = [pathOf(name), valueAt(options, 'flag')];
      if (flag !== undefined && flag !== 'w') open([name, flag], self, undefined);
      else if (file !== undefined && existsSync(file) && holds(file, data, options)) {
        rewritten.add(file);
        recorder.record('rewrite', file);
      } else write(file);
    },
    appendFile: modify,
    truncate: modify,
    chmod: modify,
    copyFile: copy,
    cp: copy,
    link: copy,
    symlink: ([, name]) => write(pathOf(name)),
    rename(args, self) {
      copy(args, self, undefined);
      remove(args[0], false);
    },
    mkdir([name, options]) {
      let created = pathOf(name);
      if (created === undefined) return;
      if (!valueAt(options, 'recursive')) recordAccess(recorder, 'exists', created);
      if (existsSync(created)) return;
      while (!existsSync(path.dirname(created))) created = path.dirname(created);
      write(created);
    },
    rm: ([name, options]) => remove(name, valueAt(options, 'force') === true),
    rmdir: ([name]) => remove(name, false),
    unlink: ([name]) => remove(name, false),
  };
  const { opensOnly } = recorder.settings;
  for (const resolver of opensOnly ? [] : [fs.realpath, fs.realpathSync])
    recorder.watch(resolver, 'native', access('exists'));
  for (const [name, watcher] of Object.entries(hooks)) {
    const isOwnWork = (args: readonly unknown[]): boolean =>
      typeof args[0] === 'string' &&
      recorder.isUnwatched(args[0]) &&
      (!TWO_PATHS.test(name) || recorder.isUnwatched(String(args[1])));
    const hook: Hook = (args, self, result) => {
      if (!isOwnWork(args)) watcher(args, self, result);
    };
    if (opensOnly && !/^(readFile|open|writeFile)$/.test(name)) continue;
    recorder.watch(fs, name, hook);
    recorder.watch(fs, `${name}Sync`, hook);
    recorder.watch(fs.promises, name, hook);
  }
  // A stream opens its file later, when the code that asked for it has left the stack.
  recorder.watch(fs, 'createReadStream', access('read'));
  watchTemporaryDirectories(recorder);
  recorder.watch(process, 'loadEnvFile', ([name = '.env']) => recordAccess(recorder, 'read', pathOf(name)));
}
