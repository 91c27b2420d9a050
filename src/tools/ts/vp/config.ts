// Reads the Vite config as text, since planning must not run it. What is not written there as a literal counts as on.
import path from 'node:path';

import { DISK } from '../../../lib/fs/file-source.ts';
import { packageDirectories, type SearchStart } from '../../../project/find-upward.ts';
import { readPackageJson } from '../../../project/package-json.ts';
import { readWorkspace } from '../../../project/workspace.ts';
import type { Scope } from '../../adapter.ts';
import type { ToolSettings } from '../../shared/config-settings.ts';
import { layersOf } from '../shared/prettier-options.ts';

/** A step of `vp check`. The same word names its own command, and its block in the config. */
export type VpStep = 'lint' | 'fmt';

/** In the order that Vite looks for them. */
export const VITE_CONFIGS = ['js', 'mjs', 'ts', 'cjs', 'mts', 'cts'].map((extension) => `vite.config.${extension}`);

interface ViteConfig {
  /** Absolute. */
  readonly file: string;
  /** Without its comments. */
  readonly text: string;
}

/** Comments that start a line or follow a space. One inside a glob, as in `src/**`, does neither. */
const COMMENTS = /(?<=^|\s)(\/\/.*|\/\*[^]*?\*\/)/g;

function configIn(directory: string, source = DISK): ViteConfig | undefined {
  const file = VITE_CONFIGS.map((name) => path.join(directory, name)).find((each) => source.isFile(each));
  return file === undefined ? undefined : { file, text: (source.readText(file) ?? '').replaceAll(COMMENTS, '') };
}

/** The config that steers `vp check`. In a workspace it is the one at the top, whatever a member's own says. */
export function checkConfig(start: SearchStart): ViteConfig | undefined {
  const top = packageDirectories(start).find((each) => readWorkspace(each, [], start.source).patterns.length > 0);
  return configIn(top ?? start.cwd, start.source);
}

const blockStart = (step: VpStep): RegExp =>
  new RegExp(String.raw`[{,]\s*["']?${step}["']?\s*(?=[,}]|:(?!\s*(true|false|["'\x60])))`);

export const hasBlock = (config: ViteConfig | undefined, step: VpStep): boolean =>
  blockStart(step).test(config?.text ?? '');

/** Whether the config's `check` block takes this step out of `vp check`. */
export function skipsStep(config: ViteConfig | undefined, step: VpStep): boolean {
  return new RegExp(String.raw`\bcheck["']?\s*:\s*\{[^{}]*\b${step}["']?\s*:\s*false\s*[,}]`).test(config?.text ?? '');
}

/** The option itself, or anything that could bring it in from another file. */
const MAY_CHECK_TYPES = /\b(typeCheck|extends)\b|\.\.\.|\b(lint|options)\s*([,}]|:\s*(?!false)\w)/;

/** Whether the project runs nothing in this step, going by its scripts and its config. */
export function isUnused(step: VpStep, scope: Scope): boolean {
  const scripts = Object.values(scope.packageJson?.scripts ?? {}).join('\n');
  if (new RegExp(String.raw`\bvp ${step}\b`).test(scripts)) return false;
  const config = checkConfig(scope);
  // The type check stays on when the lint rules are off.
  if (step === 'lint' && MAY_CHECK_TYPES.test(config?.text ?? '')) return false;
  const calls = scripts.match(/\bvp check\b[^\n&|;]*/g);
  if (skipsStep(config, step)) return true;
  if (calls) return calls.every((call) => call.includes(`--no-${step}`));
  // A project that never ran the formatter would fail on every file.
  return step === 'fmt' && !hasBlock(config, step);
}

/** The options in the `fmt` block, where the project formats with Vite+. */
export function fmtLayers(root: string, file: string): ToolSettings[] | undefined {
  const config = configIn(root);
  if (readPackageJson(root)?.dependencies['vite-plus'] === undefined || skipsStep(config, 'fmt')) return undefined;
  const start = blockStart('fmt').exec(config?.text ?? '')?.index;
  return start === undefined ? [] : layersOf({ unparsedText: config?.text.slice(start) }, file);
}
