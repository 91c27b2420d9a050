import fs from 'node:fs';
import path from 'node:path';

import { ancestorsOf } from '../../../lib/fs/paths.ts';
import { stringAt } from '../../../lib/unknown.ts';
import { guarded, memberAt, replaceMethod, withWritable } from './host-modules.ts';
import type { Judge, Scopes } from './scopes.ts';
import type { TypeReads } from './type-reads.ts';

type Transform = (file: string, ...rest: unknown[]) => unknown;
type CreateTransformer = (config: object, ...rest: unknown[]) => Promise<object>;

// A test may replace these, so they are taken before it runs.
const { readFileSync, statSync } = fs;

/** Jest calls these for each test file that loads a module. It calls `transformSource` directly for a host module. */
const FOR_SANDBOX = ['transform', 'transformAsync', 'transformJson'];
const FOR_HOST = ['transformSource', 'transformSourceAsync'];

/** A transformer may read a config once and use it for every file. So all that it reads is shared, but the file itself. */
export class TransformReads {
  readonly #scopes: Scopes;
  readonly #types: TypeReads;
  readonly #patched = new WeakSet<object>();
  #create: CreateTransformer | undefined;

  constructor(scopes: Scopes, types: TypeReads) {
    this.#scopes = scopes;
    this.#types = types;
  }

  patchTransform(exports: object): object {
    const patched = withWritable(exports, 'createScriptTransformer');
    replaceMethod(patched, 'createScriptTransformer', async (create: CreateTransformer, _, ...args) => {
      const transformer = await create(...args);
      guarded(this.#scopes.probe, () => this.#watch(transformer));
      return transformer;
    });
    this.#create = Reflect.get(patched, 'createScriptTransformer');
    return patched;
  }

  /** swc reads its configs and plugins in native code. Its options come as JSON. */
  patchSwc(exports: object): void {
    for (const name of ['transform', 'transformSync']) {
      replaceMethod(memberAt(exports, 'Compiler', 'prototype'), name, (transform: Transform, _, code, options) => {
        guarded(this.#scopes.probe, () => this.#recordSwc(options));
        return transform(code, options);
      });
    }
  }

  /** The transformers that a project's config names. */
  async transformersOf(config: object): Promise<unknown[]> {
    return transformersIn(await this.#create?.(config));
  }

  #watch(transformer: object): void {
    for (const each of transformersIn(transformer)) this.#types.watch(each);
    const prototype: object = Object.getPrototypeOf(transformer);
    if (this.#patched.has(prototype)) return;
    this.#patched.add(prototype);
    const scopes = this.#scopes;
    for (const name of [...FOR_SANDBOX, ...FOR_HOST]) {
      replaceMethod(prototype, name, (transform: Transform, _, file, ...rest) => {
        if (scopes.judge) return transform(file, ...rest);
        const owner = FOR_SANDBOX.includes(name) ? scopes.probe.scope : scopes.common;
        const judge: Judge = (__, value) => (value === file ? owner : scopes.common);
        const finish = (): void => this.#types.record(file, owner);
        if (name.endsWith('Async'))
          return scopes.duringAsync(judge, async () => transform(file, ...rest)).finally(finish);
        try {
          return scopes.during(judge, () => transform(file, ...rest));
        } finally {
          finish();
        }
      });
    }
  }

  #recordSwc(options: unknown): void {
    const { probe, common } = this.#scopes;
    const directory = path.dirname(path.resolve(stringAt(options, 'filename') ?? 'file'));
    const named = [memberAt(options, 'configFile'), memberAt(options, 'env', 'path')];
    const configs = [
      ...[...ancestorsOf(directory), process.cwd()].flatMap((each) =>
        ['.swcrc', '.browserslistrc', 'browserslist'].map((name) => path.join(each, name)),
      ),
      ...named.flatMap((file) => (typeof file === 'string' ? path.resolve(file) : [])),
    ];
    const texts = configs.map((file) => {
      const isFile = probe.quietly(() => statSync(file, { throwIfNoEntry: false })?.isFile());
      if (isFile !== false) probe.record(isFile ? 'read' : 'absent', file, common);
      return isFile ? probe.quietly(() => readFileSync(file, 'utf8')) : '';
    });
    const settings = [...texts, JSON.stringify(memberAt(options, 'jsc', 'experimental') ?? {})];
    if (settings.some((text) => /"plugins"\s*:\s*\[\s*\[/.test(text)))
      probe.record('unknown', 'compiled with an swc plugin, which may read any file', common);
  }
}

function transformersIn(scriptTransformer: unknown): unknown[] {
  const loaded = memberAt(scriptTransformer, '_transformCache');
  if (!(loaded instanceof Map)) throw new Error('its transformers were not found');
  return [...loaded.values()].map((entry) => memberAt(entry, 'transformer'));
}
