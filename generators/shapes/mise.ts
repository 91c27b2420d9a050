import { shellLine } from '../../src/lib/text.ts';
import { resolveGoNames } from '../blocks/go/names.ts';
import * as go from '../blocks/go/starters.ts';
import { GO_TOOL_BLOCKS, tidy } from '../blocks/go/tools.ts';
import { launcher } from '../blocks/mise/launcher.ts';
import { rumdl } from '../blocks/mise/rumdl.ts';
import { typos } from '../blocks/mise/typos.ts';
import { REPO_BLOCKS } from '../blocks/repo/all.ts';
import { workflow } from '../blocks/repo/workflow.ts';
import { resolveRustNames } from '../blocks/rust/names.ts';
import * as rust from '../blocks/rust/starters.ts';
import { RUST_TOOL_BLOCKS } from '../blocks/rust/tools.ts';
import type { Block, CommandLine, Inputs, Shape } from '../model.ts';

const CHECK: CommandLine = ['mise', 'exec', '--', 'checkride'];

const LANGUAGES = {
  go: { tools: [...GO_TOOL_BLOCKS, tidy], resolve: resolveGoNames, fetch: ['go', 'mod', 'download'] },
  rust: { tools: RUST_TOOL_BLOCKS, resolve: resolveRustNames, fetch: ['cargo', 'fetch'] },
};

/** Says where the starter's library and binary are, for the README. */
type StarterPaths = (inputs: Inputs) => { readonly library: string; readonly binary: string };

/** Makes the shape of a project that has no `package.json` and gets all its tools from mise. */
function miseShape(
  lang: 'go' | 'rust',
  name: string,
  description: string,
  starter: Block,
  pathsOf: StarterPaths,
): Shape {
  const { tools, resolve, fetch } = LANGUAGES[lang];
  const fetchStep: CommandLine = ['mise', 'exec', '--', ...fetch];
  const steps: CommandLine[] = [['mise', 'trust'], ['mise', 'install'], fetchStep];
  const project: Block = {
    provide(inputs) {
      const paths = pathsOf(inputs);
      const start = lang === 'go' ? `go run ./${paths.binary}` : 'cargo run --';
      return {
        files: [
          {
            from: 'templates/mise/README.md.hbs',
            values: { ...paths, start, steps: steps.map(shellLine) },
            starter: true,
          },
        ],
        config: { requirePins: true, targets: { app: { lang, root: '.' } } },
        // Otherwise `mise exec` downloads a missing tool before the check starts.
        mise: { settings: { auto_install: false } },
        ciSteps: [{ uses: 'jdx/mise-action@v3' }, { name: 'Download dependencies', run: shellLine(fetchStep) }],
      };
    },
  };
  return {
    lang,
    name,
    description,
    blocks: [starter, ...tools, rumdl, typos, ...REPO_BLOCKS, launcher, project, workflow(() => shellLine(CHECK))],
    resolve,
    install: () => steps,
    check: () => CHECK,
  };
}

export const MISE_SHAPES: readonly Shape[] = [
  miseShape('go', 'module', 'One module, with its commands under cmd/', go.moduleStarter, ({ name }) => ({
    library: 'slug',
    binary: `cmd/${name}`,
  })),
  miseShape('go', 'workspace', 'A go.work of apps/* and libs/*', go.goWorkStarter, () => ({
    library: go.LIBRARY_MODULE,
    binary: go.BINARY_MODULE,
  })),
  miseShape('rust', 'crate', 'One package, with a library and a binary', rust.crateStarter, () => ({
    library: 'src/lib.rs',
    binary: 'src/main.rs',
  })),
  miseShape('rust', 'workspace', 'A Cargo workspace of crates/*', rust.cratesStarter, () => ({
    library: rust.LIBRARY_CRATE,
    binary: rust.BINARY_CRATE,
  })),
];
