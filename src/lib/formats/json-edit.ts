import { createScanner, findNodeAtLocation, type JSONPath, type Node, parseTree } from 'jsonc-parser';

import { UserError } from '../../model/errors.ts';
import { lineEndingOf } from '../text.ts';
import { parseJsonc } from './json.ts';

// jsonc-parser's own `modify` reformats the lines around an edit, so these splice the text at its tree's offsets.

function treeOf(text: string, name: string): Node {
  parseJsonc(text, name);
  // A space in place of the byte order mark keeps every offset.
  const tree = parseTree(text.replace(/^\uFEFF/, ' '), [], { allowTrailingComma: true });
  if (!tree) throw new UserError(`${name} is empty. Put a JSON object in it, or delete it.`);
  return tree;
}

const endOf = (node: Node): number => node.offset + node.length;

function splice(text: string, start: number, end: number, insert: string = ''): string {
  return text.slice(0, start) + insert + text.slice(end);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset))?.[0] ?? '';
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEndingOf(text) + indent);
}

/** The offset of the comma that follows a member, past any comments. */
function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function appendMember(text: string, parent: Node, label: string, value: unknown): string {
  const eol = lineEndingOf(text);
  const close = endOf(parent) - 1;
  const contentEnd = text.slice(0, close).trimEnd().length;
  const last = parent.children?.at(-1);
  if (!last) {
    const outer = indentAt(text, parent.offset);
    const indent = outer + indentUnit(text);
    return splice(text, contentEnd, close, `${eol}${indent}${label}${render(text, value, indent)}${eol}${outer}`);
  }
  const hasTrailingComma = commaAfter(text, last) !== undefined;
  const indent = indentAt(text, last.offset);
  const isOneLine = !text.slice(parent.offset, last.offset).includes('\n');
  const member = isOneLine
    ? ` ${label}${JSON.stringify(value)}`
    : `${eol}${indent}${label}${render(text, value, indent)}`;
  if (hasTrailingComma) return splice(text, contentEnd, contentEnd, `${member},`);
  if (isOneLine) return splice(text, endOf(last), endOf(last), `,${member}`);
  return splice(splice(text, contentEnd, contentEnd, member), endOf(last), endOf(last), ',');
}

/**
 * Sets one value and keeps every other byte. Missing parents are created; an index past the end of a list,
 * or -1, appends to it. `name` is the file named in an error.
 */
export function setJson(text: string, at: JSONPath, value: unknown, name: string): string {
  const tree = treeOf(text, name);
  const existing = findNodeAtLocation(tree, at);
  if (existing)
    return splice(text, existing.offset, endOf(existing), render(text, value, indentAt(text, existing.offset)));
  const parentPath = at.slice(0, -1);
  const key = at.at(-1) ?? '';
  const parent = findNodeAtLocation(tree, parentPath);
  const isIndex = typeof key === 'number';
  if (!parent) return setJson(text, parentPath, isIndex ? [value] : { [key]: value }, name);
  if (parent.type !== (isIndex ? 'array' : 'object')) {
    const subject = parentPath.length > 0 ? `"${parentPath.join('.')}"` : 'the top level';
    throw new UserError(
      `${name}: ${subject} should be ${isIndex ? 'a list' : 'an object'}. Fix it, then run the command again.`,
    );
  }
  return appendMember(text, parent, isIndex ? '' : `${JSON.stringify(key)}: `, value);
}

/** Adds a key above its sibling `below`, so that a diff shows added lines and no changed one. */
export function insertJson(text: string, at: JSONPath, value: unknown, below: string, name: string): string {
  const sibling = findNodeAtLocation(treeOf(text, name), [...at.slice(0, -1), below])?.parent;
  const indent = indentAt(text, sibling?.offset ?? 0);
  if (!sibling || !text.slice(0, sibling.offset).endsWith(`\n${indent}`)) return setJson(text, at, value, name);
  const member = `${JSON.stringify(at.at(-1))}: ${render(text, value, indent)},${lineEndingOf(text)}${indent}`;
  return splice(text, sibling.offset, sibling.offset, member);
}

/** Adds a list item at an index, and shifts the later ones. */
export function insertJsonItem(text: string, at: JSONPath, value: unknown, name: string): string {
  const next = findNodeAtLocation(treeOf(text, name), at);
  if (!next) return setJson(text, at, value, name);
  const indent = indentAt(text, next.offset);
  const startsLine = text.slice(0, next.offset).endsWith(`\n${indent}`);
  const item = startsLine
    ? `${render(text, value, indent)},${lineEndingOf(text)}${indent}`
    : `${JSON.stringify(value)}, `;
  return splice(text, next.offset, next.offset, item);
}

/** Removes one key or list item, if it is there. It undoes `setJson` byte for byte. */
export function removeJson(text: string, at: JSONPath, name: string): string {
  const node = findNodeAtLocation(treeOf(text, name), at);
  const member = node?.parent?.type === 'property' ? node.parent : node;
  const parent = member?.parent;
  if (!member || !parent) return text;
  const siblings = parent.children ?? [];
  const comma = commaAfter(text, member);
  const leadStart = text.slice(0, member.offset).trimEnd().length;
  const rest = splice(comma === undefined ? text : splice(text, comma, comma + 1), leadStart, endOf(member));
  const previous = siblings[siblings.indexOf(member) - 1];
  const danglingComma = comma === undefined && previous ? commaAfter(text, previous) : undefined;
  if (danglingComma !== undefined) return splice(rest, danglingComma, danglingComma + 1);
  const close = endOf(parent) - 1 - (text.length - rest.length);
  return rest.slice(parent.offset + 1, close).trim() === '' ? splice(rest, parent.offset + 1, close) : rest;
}
