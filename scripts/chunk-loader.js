// This becomes part of each entry point, so it runs on any Node. It loads chunks as scripts, which is several times
// quicker than importing them. Node's compile cache holds no function that was compiled on its first call; this cache
// is taken at exit, so it has them.

/** The first runs take different paths, so each adds to the cache. */
const WARMING_RUNS = 4;

/** A cache file is the count of those runs in this many bytes, which keeps the rest aligned, then V8's data, then the source. */
const COUNT_BYTES = 8;

const builtin = (name) => process.getBuiltinModule(name);
const modules = new Map();
const cachesToSave = [];

function readCache(file, source) {
  try {
    const bytes = builtin('node:fs').readFileSync(file);
    // V8 itself compares only the length of the source.
    if (!bytes.subarray(-source.length).equals(source)) return undefined;
    return { runs: bytes[0], data: bytes.subarray(COUNT_BYTES, -source.length) };
  } catch {
    return undefined;
  }
}

function saveCaches() {
  const fs = builtin('node:fs');
  for (const { file, runs, script, source } of cachesToSave) {
    const temporary = `${file}.${process.pid}`;
    try {
      const bytes = Buffer.concat([Buffer.alloc(COUNT_BYTES, runs), script.createCachedData(), source]);
      fs.writeFileSync(temporary, bytes, { flag: 'wx', mode: 0o600 });
      fs.renameSync(temporary, file);
    } catch {
      // Without the cache, the next start is only slower.
    }
  }
}

/** There is a cache only where Node's own is turned on. */
function evaluate(filename) {
  const cacheDir = builtin('node:module').getCompileCacheDir();
  const command = /^[a-z]{1,20}$/.exec(process.argv[2] ?? '')?.[0] ?? '';
  const file = cacheDir && `${cacheDir}/checkride-${builtin('node:path').basename(filename)}-${command}`;
  const source = builtin('node:fs').readFileSync(filename);
  const stored = file && readCache(file, source);
  const script = new (builtin('node:vm').Script)(source.toString(), { filename, cachedData: stored?.data });
  const runs = !stored || script.cachedDataRejected ? 0 : stored.runs;
  if (file && runs < WARMING_RUNS && cachesToSave.push({ file, runs: runs + 1, script, source }) === 1)
    process.once('exit', saveCaches);
  return script.runInThisContext();
}

/** One of Node's modules, or the exports of a chunk by its path from the directory of the entry points. */
export function load(id) {
  if (!id.startsWith('./')) return builtin(id) ?? builtin('node:module').createRequire(import.meta.url)(id);
  if (!modules.has(id)) {
    const module = { exports: {} };
    evaluate(import.meta.dirname + id.slice(1))(module, load, async (chunk) => load(chunk), import.meta);
    modules.set(id, module.exports);
  }
  return modules.get(id);
}
