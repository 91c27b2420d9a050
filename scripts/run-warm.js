// This becomes part of the hot chunk. Node's compile cache holds no function that was compiled on its first call,
// and compiling those is a quarter of an unchanged run. This cache is taken at exit, so it has them.
const fs = process.getBuiltinModule('node:fs');

/** The first runs take different paths, so each adds to the cache. Its first eight bytes count them, which keeps the rest aligned. */
const WARMING_RUNS = 4;

function read(file) {
  try {
    return fs.readFileSync(file);
  } catch {
    return undefined;
  }
}

function save(file, bytes) {
  const temporary = `${file}.${process.pid}`;
  try {
    fs.writeFileSync(temporary, bytes, { flag: 'wx', mode: 0o600 });
    fs.renameSync(temporary, file);
  } catch {
    // Without the cache, the next start is only slower.
  }
}

/** Evaluates a script whose name holds a hash of its text. There is a cache only where Node's own is turned on. */
export function runWarm(directory, name) {
  const cacheDir = process.getBuiltinModule('node:module').getCompileCacheDir();
  const command = /^[a-z]{1,20}$/.exec(process.argv[2] ?? '')?.[0] ?? '';
  const file = cacheDir && `${cacheDir}/checkride-${name}-${command}`;
  const stored = file && read(file);
  const filename = `${directory}/${name}`;
  const { Script } = process.getBuiltinModule('node:vm');
  const script = new Script(fs.readFileSync(filename, 'utf8'), { filename, cachedData: stored?.subarray(8) });
  const runs = !stored || script.cachedDataRejected ? 0 : stored[0];
  if (file && runs < WARMING_RUNS) {
    process.once('exit', () => save(file, Buffer.concat([Buffer.alloc(8, runs + 1), script.createCachedData()])));
  }
  return script.runInThisContext();
}
