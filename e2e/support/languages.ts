import path from 'node:path';

import type { TestContext } from 'vitest';

import { DEADCODE, MACHETE, MISE_VERSIONS } from '../../generators/blocks/mise/versions.ts';
import { NODE_VERSION } from '../../generators/blocks/node-version.ts';
import { Project, tempDir } from '../../test/support/project.ts';
import { miseInstall, miseLink, type MiseTools, miseTools, orSkip } from './mise.ts';
import { mustRun, npmTools, packedProduct } from './provision.ts';

export type MiseLanguage = 'go' | 'rust';

/** What a person types in a Go or Rust project. */
export const MISE_CHECK = ['mise', 'exec', '--', 'checkride'];

const PLATFORM = `${process.platform}-${process.arch}`;

const pinned = (...names: (keyof typeof MISE_VERSIONS)[]) =>
  Object.fromEntries(names.map((name) => [name, MISE_VERSIONS[name]]));

/** conda-forge lacks these versions, so they come from npm. */
async function linkFromNpm(tools: MiseTools) {
  const rumdl = path.join(await npmTools(pinned('rumdl')), `@rumdl/cli-${PLATFORM}/rumdl`);
  const astGrepPackage = `@ast-grep/cli-${PLATFORM}${process.platform === 'linux' ? '-gnu' : ''}`;
  const astGrep = path.join(
    await npmTools({ [astGrepPackage]: MISE_VERSIONS['ast-grep'] }),
    astGrepPackage,
    'ast-grep',
  );
  const node = path.join(await npmTools({ node: NODE_VERSION }), 'node/bin/node');
  await miseLink(tools, 'rumdl', MISE_VERSIONS.rumdl, [rumdl]);
  await miseLink(tools, 'ast-grep', MISE_VERSIONS['ast-grep'], [astGrep]);
  await miseLink(tools, 'node', NODE_VERSION, [node]);
}

/** Real mise, with every tool that a new project of these languages pins. */
export async function languageTools(context: TestContext, ...languages: MiseLanguage[]): Promise<MiseTools> {
  const [hasGo, hasRust] = [languages.includes('go'), languages.includes('rust')];
  const tools = await miseTools(context, {
    ...pinned('typos'),
    ...(hasGo && pinned('go', 'golangci-lint')),
    ...(hasRust && { ...pinned('rust'), 'cargo-machete': MISE_VERSIONS[MACHETE] }),
  });
  await orSkip(context, 'The tools of a Go or Rust project', async () => {
    await linkFromNpm(tools);
    if (hasGo) await miseInstall(tools, DEADCODE, MISE_VERSIONS[DEADCODE]);
    if (hasRust)
      await miseLink(tools, MACHETE, MISE_VERSIONS[MACHETE], [path.join(tools.bins['cargo-machete'], 'cargo-machete')]);
  });
  // The launcher unpacks there. Go keeps its usual build cache, which spares compiling the standard library again.
  const goCache = hasGo
    ? (await mustRun(new Project(), ['go', 'env', 'GOCACHE'], { env: tools.onPath })).stdout.trim()
    : '';
  const caches = { XDG_CACHE_HOME: path.join(process.env.CHECKRIDE_TEST_TMP ?? '', 'cache'), GOCACHE: goCache };
  return { ...tools, env: { ...tools.env, ...caches }, onPath: { ...tools.onPath, ...caches } };
}

/** A new Go or Rust project from the packed product, installed and committed. Run `MISE_CHECK`, or `cli()`, in it. */
export async function generatedMiseProject(
  context: TestContext,
  lang: MiseLanguage,
  shape: string,
  flags: string[] = [],
) {
  const [{ checkride }, { env }] = await Promise.all([packedProduct(), languageTools(context, lang)]);
  const generated = new Project(tempDir('demo'));
  generated.env = env;
  await mustRun(generated, [checkride, 'init', '--lang', lang, '--shape', shape, ...flags]);
  await mustRun(generated, ['mise', 'trust']);
  return generated.commit('Start');
}
