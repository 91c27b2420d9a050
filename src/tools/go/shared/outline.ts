import path from 'node:path';

import { readText } from '../../../lib/fs/files.ts';
import { entriesOf, stampOf } from '../../../lib/fs/lenient.ts';

/** All that comes before the first declaration: the build constraints, the package clause and the imports. */
const HEADER = /^(?:\/\/.*|\/\*[^]*?\*\/|"[^"]*"|`[^`]*`|(?!(?:func|type|var|const)\b)\w+|\W)*/;

export function headerOf(source: string): string {
  return HEADER.exec(source)?.[0] ?? source;
}

/** `directory`, and each one below it where `...` looks for a package. */
export function directoriesUnder(directory: string): string[] {
  const below = entriesOf(directory).filter((entry) => entry.isDirectory() && !/^[._]|^testdata$/.test(entry.name));
  return [directory, ...below.flatMap(({ name }) => directoriesUnder(path.join(directory, name)))];
}

/** The other sources that Go compiles, each of which may hold a build constraint. */
const OTHER_INPUT = /\.(c|cc|cpp|cxx|m|h|hh|hpp|hxx|f|F|f90|for|s|S|sx|syso|swig|swigcxx|pgo)$|^go\.mod$/;

/** What decides the files and imports of the package in a directory. An edit to a function leaves it the same. */
export function outlineOf(directory: string): string[] {
  return entriesOf(directory).flatMap((entry) => {
    const file = path.join(directory, entry.name);
    if (entry.isFile() && file.endsWith('.go')) return [file, headerOf(readText(file, Infinity) ?? '')];
    return file.endsWith('.go') || OTHER_INPUT.test(entry.name) ? [file, stampOf(file)] : [];
  });
}
