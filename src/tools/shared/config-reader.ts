// The one reader of tools' configs. It goes by a file's name, and never runs one that is code.
import path from 'node:path';

import { parseAllDocuments } from 'yaml';

import { parseFlatHcl } from '../../lib/formats/hcl.ts';
import { meaningfulLines, parseIni } from '../../lib/formats/ini.ts';
import { parseJsonc } from '../../lib/formats/json.ts';
import { parseToml } from '../../lib/formats/toml.ts';
import { yamlError } from '../../lib/formats/yaml.ts';
import { DISK, type FileSource } from '../../lib/fs/file-source.ts';
import { UserError } from '../../model/errors.ts';

export function isScriptConfig(file: string): boolean {
  return /\.[cm]?[jt]s$/.test(file);
}

/** A file of several documents, as one of ast-grep's rules may be, gives a list. */
function parseYamlDocuments(text: string, file: string): unknown {
  const documents = parseAllDocuments(text, { logLevel: 'silent', merge: true });
  const [problem] = documents.flatMap(({ errors }) => errors);
  try {
    if (problem) throw problem;
    const values: unknown[] = documents.map((document) => document.toJS());
    return values.length === 1 ? values[0] : values;
  } catch (error) {
    throw yamlError(error, file);
  }
}

/** The data in a config that is not code. Broken syntax throws a `UserError` that names `file`. */
export function parseConfig(text: string, file: string): unknown {
  const name = path.basename(file).toLowerCase();
  if (text.trim() === '') return {};
  if (name.endsWith('ignore')) return { ignore: meaningfulLines(text).map((line) => line.trim()) };
  if (name.endsWith('.toml')) return parseToml(text, file);
  if (name.endsWith('.hcl')) return parseFlatHcl(text);
  if (/\.(ini|cfg|editorconfig)$/.test(name)) return parseIni(text);
  // A name such as `.eslintrc` holds either JSON or YAML.
  const isJson = /\.jsonc?$/.test(name) || (!/\.ya?ml$/.test(name) && /^\s*[{/]/.test(text));
  return isJson ? parseJsonc(text, file) : parseYamlDocuments(text, file);
}

/** Like `parseConfig`, for a file by its absolute path. `undefined` when it does not exist, or is code. */
export function readConfig(file: string, source: FileSource = DISK): unknown {
  const text = isScriptConfig(file) ? undefined : source.readText(file);
  return text === undefined ? undefined : parseConfig(text, file);
}

/**
 * Like `parseConfig`, but a config that is code gives what its literals tell, and broken syntax gives `undefined`.
 * The JavaScript parser is large, so it loads on first use.
 */
export async function parseAnyConfig(text: string, file: string, parse = parseConfig): Promise<unknown> {
  try {
    return isScriptConfig(file) ? (await import('./script-value.ts')).scriptValue(text, file) : parse(text, file);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** Like `readConfig`, but a broken config also gives `undefined`: its own tool will report it, as a failed check. */
export function tryReadConfig(file: string, source: FileSource = DISK): unknown {
  try {
    return readConfig(file, source);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
