import fs from 'node:fs';
import path from 'node:path';

import { isDirectory, isFile, readText, realPath } from '../../../lib/fs/files.ts';
import { isInside, isMarkdown } from '../../../lib/fs/paths.ts';
import { flagValue } from '../../../lib/process/arguments.ts';
import { UserError } from '../../../model/errors.ts';
import { type Finding, locationOf } from '../../../model/finding.ts';
import { packageDirectories } from '../../../project/find-upward.ts';
import { readWorkspace } from '../../../project/workspace.ts';
import type { RunContext, Scope } from '../../adapter.ts';
import { ownerOf } from '../../shared/members.ts';
import { libraries, requireLibraries } from '../shared/libraries.ts';
import { dependOnLoads } from '../shared/loads/depend.ts';
import { readTsProject } from '../shared/loads/project.ts';
import { installTarball, link } from '../shared/tarball.ts';
import { parseTsc } from '../tsc/adapter.ts';
import { parseListing } from '../tsc/listing.ts';
import type { Fence } from './fences.ts';
import { installSources } from './source-package.ts';

const TAG = /<!--\s*snippet:\s*check\s*-->/i;

type Against = 'source' | 'build';

interface Snippet extends Fence {
  /** The Markdown file that holds the snippet, from `cwd`. */
  readonly document: string;
}

export function taggedDocuments({ cwd, files, source }: Scope): string[] {
  const documents = files.filter((file) => isMarkdown(file) && source.isFile(path.join(cwd, file)));
  return documents.filter((file) => TAG.test(source.readText(path.join(cwd, file)) ?? ''));
}

/** Whatever the project's config says, nothing is emitted, and an example may leave a name unused. */
const OVERRIDES = {
  noEmit: true,
  composite: false,
  incremental: false,
  tsBuildInfoFile: null,
  declaration: false,
  declarationDir: null,
  declarationMap: false,
  emitDeclarationOnly: false,
  isolatedDeclarations: false,
  rootDir: '/',
  outDir: null,
  noUnusedLocals: false,
  noUnusedParameters: false,
  moduleDetection: 'force',
  allowImportingTsExtensions: true,
  skipLibCheck: true,
  noCheck: false,
};

/**
 * Someone who installs the package has neither its path aliases nor its custom conditions, and needs types for each
 * import.
 */
const AS_A_USER = { paths: null, customConditions: [], noImplicitAny: true };

const WITHOUT_CONFIG = { strict: true, target: 'esnext', module: 'nodenext' };

/** A directory outside the tree from which the packages of each of `directories`, nearest first, can be imported. */
function consumerFor(context: RunContext, directories: readonly string[]): string {
  const stores = directories.map((directory) => path.join(directory, 'node_modules')).filter(isDirectory);
  let consumer = fs.mkdtempSync(path.join(context.scratchDir, 'snippets-'));
  for (const store of stores.toReversed()) {
    link(store, path.join(consumer, 'node_modules'));
    consumer = path.join(consumer, 'in');
  }
  fs.mkdirSync(consumer, { recursive: true });
  fs.writeFileSync(path.join(consumer, 'package.json'), '{ "type": "module" }');
  return consumer;
}

/** The consumer is made anew for each run, so a result depends only on what its links lead to. */
function withoutScratch(context: RunContext): RunContext {
  const dependsOn = (file: string): void => {
    const target = isInside(context.scratchDir, file) ? realPath(file) : file;
    if (!isInside(path.dirname(context.scratchDir), target)) context.dependsOn(target);
  };
  return { ...context, dependsOn };
}

/** `home` is the directory of the package that the documents belong to, from `cwd`. */
async function compile(
  context: RunContext,
  home: string,
  snippets: readonly Snippet[],
  against: Against,
): Promise<Finding[]> {
  const { cwd, root, files } = context;
  const directories = packageDirectories({ root, cwd: path.join(cwd, home) });
  const consumer = consumerFor(context, directories);
  if (against === 'source') for (const library of libraries(context)) installSources(context, library, consumer);
  else for (const library of requireLibraries(context)) await installTarball(context, library, consumer);

  // Each snippet gets the same relative path as its document, so that a relative import reaches the project.
  const byFile = new Map(
    snippets.map((snippet) => [
      path.join(consumer, `${snippet.document}.${snippet.line}.${snippet.extension}`),
      snippet,
    ]),
  );
  for (const [file, { code }] of byFile) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, code);
  }
  const named = flagValue(context.args, '--project', '-p');
  const base = named
    ? path.resolve(cwd, named)
    : directories.map((directory) => path.join(directory, 'tsconfig.json')).find(isFile);
  const ambient = files.filter(
    (file) => file.endsWith('.d.ts') && /^((src|types|typings)\/|[^/]*$)/.test(path.posix.relative(home, file)),
  );
  const config = {
    extends: base,
    compilerOptions: {
      ...(base ? {} : WITHOUT_CONFIG),
      ...OVERRIDES,
      ...(against === 'build' ? AS_A_USER : { rootDirs: [consumer, cwd] }),
    },
    files: [...byFile.keys(), ...(against === 'source' ? ambient.map((file) => path.join(cwd, file)) : [])],
    include: [],
  };
  fs.writeFileSync(path.join(consumer, 'tsconfig.json'), JSON.stringify(config));

  const { exitCode, stdout, stderr } = await context.capture([
    '--project',
    consumer,
    '--pretty',
    'false',
    '--listFiles',
  ]);
  const { diagnostics, read, missing } = parseListing(stdout);
  const inProject = withoutScratch(context);
  for (const file of missing) inProject.dependsOn(file);
  const projects = [{ ...readTsProject(path.join(consumer, 'tsconfig.json')), include: [] }];
  dependOnLoads(inProject, { projects, sources: read, reach: ['listed'] });
  const { findings, incomplete } = parseTsc({ text: diagnostics, args: [] });
  const inSnippets = findings.flatMap((finding): Finding[] => {
    const snippet = byFile.get(path.resolve(cwd, finding.file ?? ''));
    if (!snippet) return [];
    const location = {
      file: snippet.document,
      line: snippet.line + (finding.line ?? 0),
      column: snippet.indent + (finding.column ?? 1),
    };
    return [{ ...finding, ...location, message: finding.message.replaceAll(`${consumer}/`, '') }];
  });
  // An error in the sources is for `types` to report, unless it kept tsc from reaching the snippets.
  if (incomplete === undefined && (exitCode === 0 || findings.length > 0)) return inSnippets;
  const [first] = [...inSnippets, ...findings];
  throw new UserError(
    first ? `${incomplete}: ${locationOf(first)} ${first.message}` : `tsc exited with code ${exitCode}: ${stderr}`,
  );
}

export async function findSnippetErrors(context: RunContext, against: Against): Promise<Finding[]> {
  const { taggedFences } = await import('./fences.ts');
  const documents = taggedDocuments(context).map((document) => ({
    document,
    ...taggedFences(readText(path.join(context.cwd, document)) ?? '', TAG),
  }));
  const snippets = documents.flatMap(({ document, fences }) => fences.map((fence) => ({ document, ...fence })));
  const findings = documents.flatMap(({ document, strayTags }) =>
    strayTags.map((line): Finding => ({
      file: document,
      line,
      rule: 'stray-tag',
      message: 'no TypeScript fence follows this tag',
      gates: true,
    })),
  );
  if (snippets.length + findings.length === 0) {
    throw new UserError(
      'no snippet is tagged. Put <!-- snippet: check --> on the line before a ts fence, or set the check to false.',
    );
  }
  const members = new Set(readWorkspace(context.cwd, context.files).members.map(({ directory }) => directory));
  const homeOf = ({ document }: Snippet): string => ownerOf(document, members) ?? '.';
  for (const [home, group] of Map.groupBy(snippets, homeOf))
    findings.push(...(await compile(context, home, group, against)));
  return findings;
}
