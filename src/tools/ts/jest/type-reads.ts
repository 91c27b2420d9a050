import path from 'node:path';
import { threadId } from 'node:worker_threads';

import { type EventKind, SUITE_SCOPE } from '../../../model/observation.ts';
import { guarded, memberAt, replaceMethod } from './host-modules.ts';
import { isInstalled, type Scopes } from './scopes.ts';

interface SourceFile {
  readonly fileName: string;
  readonly imports: readonly { readonly text: string }[];
  readonly referencedFiles: readonly { readonly fileName: string }[];
  readonly moduleAugmentations: readonly unknown[];
  readonly externalModuleIndicator?: unknown;
  readonly commonJsModuleIndicator?: unknown;
  readonly jsGlobalAugmentations?: unknown;
  readonly symbol?: { readonly globalExports?: unknown };
}

interface TypeProgram {
  getSourceFiles(): readonly SourceFile[];
  getSourceFile(file: string): SourceFile | undefined;
  getTypeChecker(): {
    getSymbolAtLocation(node: unknown): { declarations?: readonly { getSourceFile(): SourceFile }[] } | undefined;
  };
}

interface Imports {
  readonly files: Set<string>;
  readonly requests: Set<string>;
}

type Method = (...args: unknown[]) => unknown;

const COMPILER = /\/node_modules\/(typescript|ts-jest)\//;
const SOURCE = /\.([cm]?[jt]sx?|json)$/;

/** Whether a file declares types for files that do not import it. */
const isAmbient = (file: SourceFile): boolean =>
  !(file.externalModuleIndicator || file.commonJsModuleIndicator || file.fileName.endsWith('.json')) ||
  file.moduleAugmentations.length > 0 ||
  Boolean(file.jsGlobalAugmentations || file.symbol?.globalExports);

const isTsJest = (transformer: unknown): boolean => typeof memberAt(transformer, '_configsFor') === 'function';

/** There is none under `isolatedModules`. */
function programOf(transformer: unknown): TypeProgram | undefined {
  const compiler = memberAt(transformer, '_compiler', '_compilerInstance') ?? memberAt(transformer, '_compiler');
  if (!compiler || memberAt(compiler, 'configSet', 'isolatedModules')) return undefined;
  const service: { getProgram(): TypeProgram } = Object(memberAt(compiler, '_languageService'));
  const program = service.getProgram();
  // Only now does a file know what kind of module it is.
  program.getTypeChecker();
  return program;
}

/**
 * ts-jest's compiler reads the whole project once, and then reports the type errors of each file. Those depend on what
 * the file imports, even if only for its types, and on the ambient files. The other reads belong to the suite.
 */
export class TypeReads {
  readonly #scopes: Scopes;
  readonly #imports = new Map<string, Imports>();
  readonly #ambient = new Set<string>();
  readonly #recorded = new Map<string, Set<string>>();
  readonly #watched = new WeakSet<object>();

  constructor(scopes: Scopes) {
    this.#scopes = scopes;
  }

  watch(transformer: unknown): void {
    if (!isTsJest(transformer) || this.#watched.has(Object(transformer))) return;
    this.#watched.add(Object(transformer));
    const within =
      (isConfig: boolean) =>
      (original: Method, _: unknown, ...args: unknown[]): unknown =>
        this.#within(isConfig, () => original(...args));
    replaceMethod(transformer, '_createConfigSet', within(true));
    replaceMethod(transformer, '_createCompiler', within(false));
    // A file that another process compiled would have no imports here.
    replaceMethod(
      transformer,
      'getCacheKey',
      (original: Method, _, ...args) =>
        `${String(this.#within(false, () => original(...args)))}${process.pid}.${threadId}`,
    );
    replaceMethod(transformer, 'processWithTs', (original: Method, _, ...args) =>
      this.#within(false, () => {
        try {
          return original(...args);
        } finally {
          guarded(this.#scopes.probe, () => this.#learn(programOf(transformer), String(args[1])));
        }
      }),
    );
  }

  /** Starts a project's compiler, and names its ambient files. A file that becomes one is not yet any test's input. */
  ambientFilesOf(transformer: unknown, config: object): string[] {
    if (!isTsJest(transformer)) return [];
    const { _configsFor: start }: { _configsFor: Method } = Object(transformer);
    return this.#within(false, () => {
      start.call(transformer, { config, cacheFS: new Map() });
      const files = programOf(transformer)?.getSourceFiles() ?? [];
      return files.filter(isAmbient).map(({ fileName }) => fileName);
    });
  }

  /** Records all that the types of a compiled file rest on. */
  record(compiled: string, scope: string): void {
    if (!this.#imports.has(compiled)) return;
    const { probe } = this.#scopes;
    const recorded = this.#recorded.get(scope) ?? new Set<string>();
    this.#recorded.set(scope, recorded);
    const pending = new Set([compiled, ...this.#ambient]);
    for (const file of pending) {
      const imports = this.#imports.get(file);
      if (!imports || recorded.has(file)) continue;
      recorded.add(file);
      probe.record('read', file, scope);
      for (const request of [file, ...imports.requests]) probe.record('resolve', request, scope);
      for (const imported of imports.files) pending.add(imported);
    }
  }

  #within<T>(isConfig: boolean, work: () => T): T {
    const scopes = this.#scopes;
    const isForSuite = (kind: EventKind, value: string): boolean => {
      if (!/^(read|module|stat|exists|listing)$/.test(kind) || `${value}/`.includes('/node_modules/')) return false;
      if (value.endsWith(isConfig ? '.json' : '/package.json')) return false;
      if (kind === 'read' && !SOURCE.test(value)) return false;
      const { caller, isLoading } = scopes.origin();
      return COMPILER.test(caller) && !isLoading;
    };
    return scopes.during((kind, value) => (isForSuite(kind, value) ? SUITE_SCOPE : scopes.common), work);
  }

  #learn(program: TypeProgram | undefined, compiled: string): void {
    if (!program) return;
    const checker = program.getTypeChecker();
    const ambient = program.getSourceFiles().filter((file) => !isInstalled(file.fileName) && isAmbient(file));
    for (const { fileName } of ambient) this.#ambient.add(fileName);
    const pending = new Set([program.getSourceFile(compiled), ...ambient]);
    const known = (file: SourceFile): boolean => this.#imports.has(file.fileName) && file.fileName !== compiled;
    for (const file of pending) {
      if (!file || isInstalled(file.fileName) || known(file)) continue;
      const beside = (name: string): string => path.resolve(path.dirname(file.fileName), name);
      const imports = this.#imports.get(file.fileName) ?? { files: new Set(), requests: new Set() };
      this.#imports.set(file.fileName, imports);
      for (const { text } of file.imports) imports.requests.add(text.startsWith('.') ? beside(text) : text);
      const targets = [
        ...file.imports
          .flatMap((node) => checker.getSymbolAtLocation(node)?.declarations ?? [])
          .map((node) => node.getSourceFile()),
        ...file.referencedFiles.flatMap(({ fileName }) => program.getSourceFile(beside(fileName)) ?? []),
      ];
      for (const target of targets) {
        imports.files.add(target.fileName);
        pending.add(target);
      }
    }
  }
}
