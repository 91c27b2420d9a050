import path from 'node:path';

import { globbySync } from 'globby';

import { crateName, isCrateName } from '../../../../generators/blocks/rust/names.ts';
import type { BlockFile } from '../../../../generators/model.ts';
import { serialize } from '../../../../generators/serialize.ts';
import { addToml, prependToml } from '../../../lib/formats/toml-edit.ts';
import { parseToml, readToml } from '../../../lib/formats/toml.ts';
import { matcher } from '../../../lib/fs/globs.ts';
import { isInside, relativePath } from '../../../lib/fs/paths.ts';
import { lineEndingOf } from '../../../lib/text.ts';
import { stringAt, stringsIn, valueAt } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import { crateDirectories } from '../../../toolchain/cargo-manifests.ts';
import { hasFile } from './context.ts';
import type { Generator, GeneratorContext } from './generator.ts';

const SHARED_KEYS = ['version', 'edition', 'rust-version', 'authors', 'license', 'publish'];

/** Matches the inner comments and attributes, which must stay at the top of a file. */
const HEADER = /^\uFEFF?(?:\s*(?:\/\/(?!\/).*|\/\*(?!\*)[^]*?\*\/|#!\[[^]*?\](?=[ \t]*(?:\/\/.*)?\r?\n)))*\s*/;
const DECLARATIONS = /^(?:(?:pub(?:\(\w+\))? )?mod \w+;\r?\n)*/;

function sourceFile(file: string, name: string, kind: string): BlockFile {
  return { from: 'templates/generate/rust/module.rs.hbs', to: file, values: { name, kind } };
}

function cratesOf({ root, top }: GeneratorContext): string[] {
  const cwd = path.join(root, top);
  const files = globbySync('**/Cargo.toml', { cwd, deep: 4, ignore: ['**/target', '**/node_modules'] }).toSorted();
  return crateDirectories({ cwd, files }).flatMap((directory) =>
    isInside(root, directory) ? [relativePath(root, directory)] : [],
  );
}

/** Only library crates can take a module, because in a binary a module that nothing calls yet is dead code. */
function librariesOf(context: GeneratorContext): string[] {
  return cratesOf(context).filter((directory) => hasFile(context, directory, 'src/lib.rs'));
}

/** Declares a module among those that open the file, in the order that rustfmt keeps them. */
function withModule(text: string, name: string): string {
  const eol = lineEndingOf(text);
  const header = HEADER.exec(text)?.[0] ?? '';
  const group = DECLARATIONS.exec(text.slice(header.length))?.[0] ?? '';
  const rest = text.slice(header.length + group.length);
  const lines = group.split(/(?<=\n)/).filter(Boolean);
  const nameIn = (line: string): string => /(\w+);/.exec(line)?.[1] ?? '';
  const before = lines.filter((line) => nameIn(line).localeCompare(name, 'en', { numeric: true }) < 0).length;
  const start = header.trim() === '' || group !== '' ? header : header.trimEnd() + eol + eol;
  const declarations = lines.toSpliced(before, 0, `pub mod ${name};${eol}`).join('');
  const blankLine = group === '' && rest !== '' ? eol : '';
  return start + declarations + blankLine + rest;
}

const rustModule: Generator = {
  kind: 'module',
  about: "A module with a test, declared in the library's lib.rs",
  fits: (context) => librariesOf(context).length > 0,
  packages: librariesOf,
  add(_context, name, parentPackage) {
    const module = crateName(name);
    if (!isCrateName(name) || ['lib', 'main', 'bin'].includes(module))
      throw new UserError(`Rust reserves "${name}". Choose another name.`);
    const [file, library] = [path.join(parentPackage, 'src', `${module}.rs`), path.join(parentPackage, 'src/lib.rs')];
    return {
      path: file,
      files: [sourceFile(file, module, 'module')],
      wire: (draft) =>
        draft.edit(library, (text = '') => {
          if (!new RegExp(String.raw`\bmod\s+${module}\b`).test(text)) return withModule(text, module);
          throw new UserError(`${library} already has a module ${module}. Choose another name.`);
        }),
    };
  },
};

/**
 * Writes a crate's `Cargo.toml`, which inherits what the workspace shares and copies the rest from the root package.
 */
function manifestFor(name: string, top: unknown): string {
  const fields = SHARED_KEYS.flatMap((key) => {
    if (valueAt(top, 'workspace', 'package', key) !== undefined) return [`${key}.workspace = true\n`];
    const value = valueAt(top, 'package', key) ?? { version: '0.1.0', edition: '2021' }[key];
    return value === undefined ? [] : [serialize('Cargo.toml', { [key]: value })];
  });
  const lints = valueAt(top, 'workspace', 'lints') ? { workspace: true } : valueAt(top, 'lints');
  return `[package]\nname = "${name}"\n${fields.join('')}\n[dependencies]\n${lints ? `\n${serialize('Cargo.toml', { lints })}` : ''}`;
}

/** Lists the directory in `workspace.members`, unless a glob there already covers it. */
function withListedMember(text: string, file: string, members: unknown, directory: string): string {
  const keys = ['workspace', 'members'];
  if (members === undefined) return addToml(text, keys, [directory], file);
  return matcher(stringsIn(members))(directory) ? text : prependToml(text, keys, directory, file);
}

function withMember(text: string, file: string, directory: string, name: string): string {
  const top = parseToml(text, file);
  const listed = withListedMember(text, file, valueAt(top, 'workspace', 'members'), directory);
  const shared = valueAt(top, 'workspace', 'dependencies');
  if (shared === undefined || valueAt(shared, name) !== undefined) return listed;
  return addToml(listed, ['workspace', 'dependencies', name], { path: directory }, file);
}

const crate: Generator = {
  kind: 'crate',
  about: 'A library crate in crates/, as a member of the workspace',
  fits: () => true,
  add(context, name) {
    const { root, top, answers } = context;
    const packageName = answers ? `${answers.name}-${name}` : name;
    if (!isCrateName(packageName))
      throw new UserError(`Rust cannot name a crate "${packageName}". Choose another name.`);
    const [file, directory] = [path.join(top, 'Cargo.toml'), path.join(top, 'crates', name)];
    const nameOf = (at: string): string =>
      crateName(stringAt(readToml(path.join(root, at, 'Cargo.toml')), 'package', 'name') ?? '');
    const sameName = cratesOf(context).find((other) => other !== directory && nameOf(other) === crateName(packageName));
    if (sameName !== undefined)
      throw new UserError(`The crate in ${sameName} is already named ${packageName}. Choose another name.`);
    const fetch = ['cargo', 'fetch', ...(top === '.' ? [] : ['--manifest-path', file])] as const;
    return {
      path: directory,
      files: [
        { path: `${directory}/Cargo.toml`, text: manifestFor(packageName, readToml(path.join(root, file))) },
        sourceFile(`${directory}/src/lib.rs`, name, 'crate'),
      ],
      wire: (draft) => draft.edit(file, (text = '') => withMember(text, file, `crates/${name}`, packageName)),
      install: hasFile(context, 'mise.toml') ? ['mise', 'exec', '--', ...fetch] : fetch,
    };
  },
};

export const RUST_GENERATORS: readonly Generator[] = [rustModule, crate];
