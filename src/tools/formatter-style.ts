import path from 'node:path';

import type { JsonStyle } from '../lib/formats/json-layout.ts';
import { readText } from '../lib/fs/files.ts';
import { matcher } from '../lib/fs/globs.ts';
import { lineEndingOf } from '../lib/text.ts';
import type { FormatterSettings } from './facets.ts';
import { TOOLS } from './registry.ts';

function fromEditorconfig(root: string, file: string): FormatterSettings {
  const sections = (readText(path.join(root, '.editorconfig')) ?? '').split(/^(?=\[)/m).filter((section) => {
    const glob = /^\[(.+)\]/.exec(section)?.[1];
    return glob !== undefined && matcher([glob])(path.basename(file));
  });
  const text = sections.toReversed().join('\n');
  const valueOf = (key: string): string | undefined =>
    new RegExp(String.raw`^[ \t]*${key}\s*[:=]\s*["']?(\w+)`, 'm').exec(text)?.[1];
  return {
    indentStyle: valueOf('indent_style'),
    indentWidth: valueOf('indent_size'),
    lineWidth: valueOf('max_line_length'),
    lineEnding: valueOf('end_of_line'),
  };
}

function fromExample(text: string): FormatterSettings {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const lineEnding = lineEndingOf(text) === '\n' ? 'lf' : 'crlf';
  return indent.startsWith('\t') ? { indentStyle: 'tab', lineEnding } : { indentWidth: indent.length, lineEnding };
}

/** How the project's formatter would lay out a JSON or YAML file, as far as its settings and its `package.json` tell. */
export function jsonStyleOf(root: string, file: string): JsonStyle {
  const editorconfig = fromEditorconfig(root, file);
  const ofFormatters = TOOLS.map(({ adoption }) => adoption?.formatterSettings?.(root, file, editorconfig));
  const configured = ofFormatters.find(Boolean) ?? [editorconfig];
  // The indentation of `package.json` says nothing of YAML's, unless a formatter is at work.
  const isLikeManifest = !/\.ya?ml$/.test(file) || ofFormatters.some(Boolean);
  const layers = [...configured, fromExample((isLikeManifest && readText(path.join(root, 'package.json'))) || '')];
  const setting = (key: keyof FormatterSettings): unknown => layers.map((layer) => layer[key]).find(Boolean);
  return {
    useTabs: setting('indentStyle') === 'tab',
    indentWidth: Number(setting('indentWidth')) || 2,
    lineWidth: Number(setting('lineWidth')) || 80,
    lineEnding: setting('lineEnding') === 'crlf' ? '\r\n' : '\n',
  };
}
