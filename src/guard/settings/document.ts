import path from 'node:path';

import { parseAllDocuments } from 'yaml';

import { parseJsonc } from '../../lib/formats/json.ts';
import { parseToml } from '../../lib/formats/toml.ts';
import { UserError } from '../../model/errors.ts';
import { directivesIn } from '../../toolchain/go-modules.ts';
import { lex } from '../source/lex.ts';

const meaningfulLines = (text: string): string[] => text.split('\n').filter((line) => /^\s*[^\s#;]/.test(line));

function iniValue(text: string): unknown {
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return text !== '' && Number.isFinite(Number(text)) ? Number(text) : text;
}

/** With Python's indented continuation lines, and with repeated keys as in `.shellcheckrc`. */
function parseIni(text: string): object {
  const values = new Map<string, unknown[]>();
  let [section, key] = ['', ''];
  for (const line of meaningfulLines(text)) {
    const header = /^\[(.*)\]\s*$/.exec(line);
    const pair = /^([^\s=][^=]*?)\s*=(.*)/.exec(line);
    if (header) section = `${header[1]}.`;
    else {
      if (pair) key = `${section}${pair[1]}`;
      const items = (pair?.[2] ?? line).split(',').map((item) => iniValue(item.trim()));
      values.set(key, [...(values.get(key) ?? []), ...items.filter((item) => item !== '')]);
    }
  }
  return Object.fromEntries(values);
}

/** The blocks of `.tflint.hcl`, which hold only plain values. */
function parseFlatHcl(text: string): object[] {
  return [...lex(text, 'hcl').code.matchAll(/^(\w+)\s*("*)\s*\{([^}]*)\}/dgm)].map(({ 1: type, indices = [] }) => {
    const [label = '', body = ''] = [indices[2], indices[3]].map((span) => text.slice(...(span ?? [])));
    const name = [type, label.slice(1, -1)].filter(Boolean).join('.');
    return { [name]: parseIni(body.replaceAll(/^[ \t]+|"/gm, '')) };
  });
}

async function parse(text: string, file: string): Promise<unknown> {
  const name = path.posix.basename(file);
  if (name.endsWith('ignore')) return { ignore: meaningfulLines(text).map((line) => line.trim()) };
  if (name === 'go.work') return { members: directivesIn(text, 'use').flat() };
  if (name === 'eslint-suppressions.json') return { ignore: parseJsonc(text, file) };
  if (/\.[cm]?[jt]s$/.test(name)) return (await import('./script-value.ts')).scriptValue(text, file);
  if (/\.(toml|conf)$/.test(name)) return parseToml(text, file);
  if (name.endsWith('.hcl')) return parseFlatHcl(text);
  if (/\.(ini|cfg)$|(coverage|shellcheck)rc$/.test(name)) return parseIni(text);
  if (/\.jsonc?$/.test(name) || /^\s*[{/]/.test(text)) return parseJsonc(text, file);
  const documents = parseAllDocuments(text, { logLevel: 'silent', merge: true });
  return documents.some(({ errors }) => errors.length > 0) ? undefined : documents.map((document) => document.toJS());
}

/** A config file as data. `undefined` when its syntax is broken. */
export async function parseDocument(text: string, file: string): Promise<unknown> {
  try {
    return text.trim() === '' ? {} : await parse(text, file);
  } catch (error) {
    if (error instanceof UserError || error instanceof ReferenceError) return undefined;
    throw error;
  }
}
