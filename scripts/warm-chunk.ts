import fs from 'node:fs';
import path from 'node:path';

import { type Metafile, transformSync } from 'esbuild';

import { digestOf } from '../src/core/digest.ts';

/** Turns the hot chunk into a script that `run-warm.js` can cache, behind a module with the same imports and exports. */
export function warmHotChunk({ outputs }: Metafile): void {
  const found = Object.entries(outputs).find(([, { inputs }]) => 'src/run/run.ts' in inputs);
  if (!found) throw new Error('No chunk holds src/run/run.ts.');
  const [file, { imports, exports }] = found;
  const source = fs.readFileSync(file, 'utf8').replace(/^const require = .*/, '');
  const { code } = transformSync(source.replaceAll('import("./', 'importChunk("./'), {
    format: 'cjs',
    minify: true,
    define: { 'import.meta': 'importMeta' },
  });
  const script = `(function (module, require, importChunk, importMeta) {"use strict";${code}})`;
  const name = `hot-${digestOf(script).slice(0, 12)}.script`;
  const chunks = imports
    .filter(({ kind, external }) => kind === 'import-statement' && !external)
    .map((each) => `./${path.basename(each.path)}`);
  const wrapper = [
    fs.readFileSync('scripts/run-warm.js', 'utf8').replace('export function', 'function'),
    ...chunks.map((chunk, index) => `import * as chunk${index} from '${chunk}';`),
    `const chunks = { ${chunks.map((chunk, index) => `'${chunk}': chunk${index}`).join(', ')} };`,
    'const hot = { exports: {} };',
    `runWarm(import.meta.dirname, '${name}')(hot, (id) => chunks[id] ?? process.getBuiltinModule(id), (id) => import(id), import.meta);`,
    `const { ${exports.map((exported, index) => `${exported}: value${index}`).join(', ')} } = hot.exports;`,
    `export { ${exports.map((exported, index) => `value${index} as ${exported}`).join(', ')} };`,
  ];
  fs.writeFileSync(path.join(path.dirname(file), name), script);
  fs.writeFileSync(file, `${wrapper.join('\n')}\n`);
}
