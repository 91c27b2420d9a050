import { tmpdir } from 'node:os';
import path from 'node:path';

import { readText } from '../../lib/fs/files.ts';
import { statAt } from '../../lib/fs/lenient.ts';
import { ancestorsOf } from '../../lib/fs/paths.ts';
import type { EventKind } from '../../model/observation.ts';
import { type Checkout, type Input, InputKind, isBelow, isInstalled, portableName } from '../fingerprint/inputs.ts';

/** How an input was when the tool met it. An `output` is one that the tool itself left as it is now. */
export type Seen = 'present' | 'absent' | 'output';

/** What one unit did that its result rests on. */
export interface Footprint {
  readonly inputs: Map<Input, Seen>;
  /** The paths that it wrote or removed; absolute. */
  readonly written: Set<string>;
  /** What it did that the probe cannot follow. */
  unknown?: string | undefined;
  /** Its coverage is of use only in this checkout. */
  isPinned?: boolean;
}

export const emptyFootprint = (): Footprint => ({ inputs: new Map(), written: new Set() });

export function mergeInto(target: Footprint, { inputs, written, unknown, isPinned }: Footprint): Footprint {
  for (const [input, seen] of inputs) if (!target.inputs.has(input)) target.inputs.set(input, seen);
  for (const file of written) target.written.add(file);
  target.unknown ??= unknown;
  target.isPinned ||= isPinned;
  return target;
}

/** The caches that tools keep for themselves, and what the system says about this process and machine. */
export const NO_INPUT: RegExp = new RegExp(
  [
    String.raw`/node_modules/\.(cache|vite[^/]*|tmp)(/|$)`,
    String.raw`/vitest(/\.vitest-secret-token)?$(?<=/\.local/share/.*|/Library/.*)`,
    String.raw`/\.npm(/_(logs|cacache|update-notifier)|$)`,
    String.raw`/(tsx-[^/]+|jest_\w+|node-compile-cache|v8-compile-cache[^/]*)(/|$)(?<!/node_modules/[^/]+/?)`,
    String.raw`^/(dev|sys)/|^/proc/(?!\d|net)`,
  ].join('|'),
);

const PATH_INPUTS: Partial<Record<EventKind, InputKind>> = {
  read: InputKind.content,
  stat: InputKind.content,
  module: InputKind.module,
  exists: InputKind.presence,
  absent: InputKind.presence,
  listing: InputKind.listing,
};

/** Turns the paths that a tool met into inputs. */
export class InputNamer {
  readonly #checkout: Checkout;
  readonly #above: readonly string[];
  readonly #known = new Map<string, [Input, Seen][]>();
  readonly #manifests = new Map<string, string | undefined>();

  constructor(checkout: Checkout) {
    this.#checkout = checkout;
    this.#above = ancestorsOf(path.dirname(checkout.top));
  }

  inputsOf(kind: EventKind, value: string): [Input, Seen][] {
    const inputs = this.#known.get(kind + value) ?? this.#name(kind, value);
    this.#known.set(kind + value, inputs);
    return inputs;
  }

  /** What a unit wrote in the project must still be there. What it wrote in a temporary directory need not. */
  outputsOf(file: string): Input[] {
    const name = portableName(this.#checkout, file);
    if (name.startsWith('/') && [tmpdir(), '/tmp', '/private', '/var/folders'].some((each) => isBelow(each, file)))
      return [];
    if (!statAt(file)?.isDirectory()) return [InputKind.content + name];
    return [InputKind.listing + name];
  }

  #name(kind: EventKind, value: string): [Input, Seen][] {
    if (kind === 'variable') return [[InputKind.variable + value, 'present']];
    if (kind === 'resolve') return this.#namesakesOf(value).map((input) => [input, 'present']);
    if (kind === 'glob') {
      const search = JSON.parse(value);
      const portable = (glob: string): string =>
        isBelow(this.#checkout.top, glob) ? path.relative(search.cwd, glob) : glob;
      const [include, exclude] = [search.include.map(portable), search.exclude.map(portable)];
      return [
        [
          InputKind.glob + JSON.stringify({ cwd: portableName(this.#checkout, search.cwd), include, exclude }),
          'present',
        ],
      ];
    }
    const letter = PATH_INPUTS[kind];
    if (letter === undefined || (kind !== 'listing' && this.#above.includes(value))) return [];
    const name = portableName(this.#checkout, value);
    const others = [
      ...(name.startsWith('/') ? this.#relativesOf(kind, value) : []),
      ...(kind === 'module' ? this.#steering(value) : []),
      ...(kind === 'read' && /\/\.env[^/]*$/.test(value) ? variablesNamedIn(value) : []),
    ];
    return [
      [letter + name, kind === 'absent' ? 'absent' : 'present'],
      ...others.map((input): [Input, Seen] => [input, 'present']),
    ];
  }

  /** A tool may have reached a path outside by climbing from the checkout, which leads elsewhere in another worktree. */
  #relativesOf(kind: EventKind, file: string): Input[] {
    const ancestor = this.#above.find((directory) => directory === '/' || isBelow(directory, file)) ?? '/';
    const rest = path.relative(ancestor, file);
    if (!rest.includes('/') || rest.startsWith('node_modules/'))
      return rest === '' ? [InputKind.location] : [InputKind.above + rest];
    const isNeighbour = ancestor !== '/' && kind !== 'absent' && !isInstalled(rest) && !rest.startsWith('.');
    return isNeighbour && file !== process.execPath ? [InputKind.location] : [];
  }

  #namesakesOf(value: string): Input[] {
    const request = value.replace(/^.*\/node_modules\//, '').replace(/[?#].*/s, '');
    return [InputKind.namesakes + (request.startsWith('/') ? portableName(this.#checkout, request) : request)];
  }

  /** Node and other resolvers read manifests in native code. */
  #steering(module: string): Input[] {
    const packageRoot = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(module)?.[0];
    const manifests = [path.dirname(module), ...(packageRoot ? [packageRoot] : [])].flatMap(
      (directory) => this.#manifestOf(directory) ?? [],
    );
    const inputs = manifests.map((file) => InputKind.content + portableName(this.#checkout, file));
    return packageRoot ? inputs : [...inputs, ...this.#namesakesOf(module)];
  }

  #manifestOf(directory: string): string | undefined {
    if (!this.#manifests.has(directory)) {
      const file = path.join(directory, 'package.json');
      const isLast = directory === '/' || directory === this.#checkout.top;
      this.#manifests.set(
        directory,
        statAt(file) ? file : isLast ? undefined : this.#manifestOf(path.dirname(directory)),
      );
    }
    return this.#manifests.get(directory);
  }
}

/** Vite fills these in from a copy of the environment, which the probe does not watch. */
function variablesNamedIn(dotenv: string): Input[] {
  const text = statAt(dotenv)?.isFile() ? (readText(dotenv) ?? '') : '';
  return [...text.matchAll(/\$\{?(\w+)/g)].map(([, name]) => InputKind.variable + name);
}
