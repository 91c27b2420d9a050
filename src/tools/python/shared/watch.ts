// A tool that is written in Python says what it loads through an audit hook, which a `sitecustomize` module installs.
import fs from 'node:fs';
import path from 'node:path';

import { readText } from '../../../lib/fs/files.ts';
import { statAt } from '../../../lib/fs/lenient.ts';
import { isInside } from '../../../lib/fs/paths.ts';
import type { RunContext } from '../../adapter.ts';

/** Each record is `x` for code that ran or `r` for a file that was read, then the path. Workers share the log. */
const HOOK = String.raw`import os, sys

def _watch():
    here = os.path.dirname(__file__)
    log = os.open(os.path.join(here, "loaded"), os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    library = os.path.dirname(os.__file__) + os.sep
    seen = set()

    def hook(event, args):
        if event == "exec":
            kind, name = b"x", getattr(args[0], "co_filename", None)
        elif event == "import":
            kind, name = b"x", args[1]
        elif event == "open":
            kind, name = b"r", args[0]
        else:
            return
        try:
            if (kind, name) in seen or (event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)):
                return
            seen.add((kind, name))
            name = os.fsdecode(name)
            if name.startswith("<") or name.endswith(".pyc") or (name.startswith(library) and "-packages" not in name):
                return
            os.write(log, kind + os.fsencode(os.path.abspath(name)) + b"\0")
        except (OSError, TypeError, ValueError):
            pass

    if hasattr(sys, "addaudithook"):
        sys.addaudithook(hook)
    sys.path[:] = [entry for entry in sys.path if entry != here]
    own = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize
    except ImportError:
        sys.modules["sitecustomize"] = own

_watch()
`;

const NO_INPUT = /^\/(dev|proc|sys)\//;

/** Runs `work`, and makes the result depend on the plugins, configs and packages that its Python programs loaded. */
export async function watchingPython(
  context: RunContext,
  work: (context: RunContext) => Promise<number>,
): Promise<number> {
  if (!context.useCache) return work(context);
  const directory = path.join(context.scratchDir, 'watch');
  fs.mkdirSync(directory, { recursive: true });
  fs.writeFileSync(path.join(directory, 'sitecustomize.py'), HOOK);
  const PYTHONPATH = [directory, context.env['PYTHONPATH'] || []].flat().join(path.delimiter);
  const exitCode = await work({
    ...context,
    exec: (args, options) => context.exec(args, { ...options, env: { ...options?.env, PYTHONPATH } }),
    capture: (args, options) => context.capture(args, { ...options, env: { ...options?.env, PYTHONPATH } }),
  });
  const sources = new Set(
    context.files.filter((file) => /\.(pyi?|ipynb)$/.test(file)).map((file) => `r${path.join(context.cwd, file)}`),
  );
  const ours = [context.scratchDir, context.stateDir];
  for (const record of new Set(readText(path.join(directory, 'loaded'))?.split('\0').slice(0, -1))) {
    const file = record.slice(1);
    const isInput = !sources.has(record) && !NO_INPUT.test(file) && !ours.some((each) => isInside(each, file));
    if (isInput && !statAt(file)?.isDirectory()) context.dependsOn(file);
  }
  return exitCode;
}
