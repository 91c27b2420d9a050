import fs from 'node:fs';
import path from 'node:path';

import { buildSync, type Metafile, transformSync } from 'esbuild';

const LOADER = fs.readFileSync('scripts/chunk-loader.js', 'utf8').replace('export function', 'function');
const BANNER = /^const require = .*/m;
const CHUNK_PATH = /(\bimport ?\(?|\bfrom ?)"(\.\.?\/[\w./-]+\.js)"/g;

/** The name that the loader knows a file by, once it is a script. */
const scriptOf = (file: string): string => `./chunks/${path.basename(file, '.js')}.script`;

function withScriptPaths(source: string): string {
  return source
    .replace(BANNER, '')
    .replaceAll(CHUNK_PATH, (_, lead: string, file: string) =>
      lead.endsWith('(') ? `importChunk("${scriptOf(file)}"` : `${lead}"${scriptOf(file)}"`,
    );
}

function writeScript(file: string): void {
  const { code } = transformSync(withScriptPaths(fs.readFileSync(file, 'utf8')), {
    format: 'cjs',
    define: { 'import.meta': 'importMeta' },
  });
  // esbuild copies every export only to mark the copy as a module, which no chunk looks at.
  const direct = code.replace(/^module\.exports = __toCommonJS\((\w+)\);$/m, 'module.exports = $1;');
  const minified = transformSync(direct, { format: 'cjs', minify: true }).code;
  const script = `(function (module, require, importChunk, importMeta) {"use strict";${minified}})`;
  fs.writeFileSync(path.join('dist', scriptOf(file)), script);
}

function writeEntry(file: string, source: string, banner: string = ''): void {
  fs.writeFileSync(file, banner + transformSync(`${LOADER}\n${source}`, { format: 'esm', minify: true }).code);
}

/** A program checks Node's version before it loads a chunk, so it holds all that it imports statically. */
function writeProgram(file: string, { imports }: Metafile['outputs'][string]): void {
  const { outputFiles } = buildSync({
    entryPoints: [file],
    bundle: true,
    format: 'esm',
    write: false,
    external: imports.flatMap(({ kind, path: chunk }) =>
      kind === 'dynamic-import' ? [`*/${path.basename(chunk)}`] : [],
    ),
  });
  const [shebang, ...lines] = (outputFiles[0]?.text ?? '').split('\n');
  const source = `const importChunk = async (id) => load(id);\n${withScriptPaths(lines.join('\n'))}`;
  writeEntry(file, source, `${shebang}\n`);
}

/** Turns each chunk into a script that `chunk-loader.js` can cache, and puts that loader in each entry point. */
export function warmChunks({ outputs }: Metafile): void {
  const chunks = Object.keys(outputs).filter((file) => file.startsWith('dist/chunks/'));
  for (const [file, output] of Object.entries(outputs)) {
    if (fs.readFileSync(file, 'utf8').startsWith('#!')) writeProgram(file, output);
    else writeScript(file);
    if (!chunks.includes(file) && output.exports.length > 0) {
      const bindings = output.exports.map((name, index) => `${name}: value${index}`);
      const exported = output.exports.map((name, index) => `value${index} as ${name}`);
      writeEntry(file, `const { ${bindings.join()} } = load('${scriptOf(file)}');\nexport { ${exported.join()} };`);
    }
  }
  for (const file of chunks) fs.rmSync(file);
}
