import type { SlotName } from '../../../src/model/slots.ts';
import type { ToolWithBlock } from '../../../src/tools/registry.ts';
import type { Contributions, Inputs, ToolBlock } from '../../model.ts';
import { FIRST_LIB, firstLibrary, isAdopted, layoutOf, rootAppKind, rootPackageName } from '../ts/layout.ts';
import { memberName } from '../ts/members.ts';
import { pinned } from '../ts/versions.ts';

/**
 * Makes the block of a check that reads the build's output. It also turns on `build`, except in an adopted repository,
 * which may have no build.
 */
function buildOutputBlock<Name extends SlotName & ToolWithBlock>(
  slot: Name,
  provide: (inputs: Inputs) => Partial<Contributions> = () => ({}),
): ToolBlock<Name> {
  return {
    tools: [slot],
    slot,
    langs: ['ts'],
    provide: (inputs) => ({
      ...provide(inputs),
      checks: { ...(!isAdopted(inputs) && { build: 'build' }), [slot]: slot },
    }),
  };
}

function libraryDirectory(inputs: Inputs): string {
  return firstLibrary(inputs) ?? '.';
}

/** Writes a first tagged snippet, because the check would otherwise have nothing to verify. */
function usagePage(inputs: Inputs): Partial<Contributions> {
  const library = layoutOf(inputs).libs ? memberName(inputs, FIRST_LIB) : rootPackageName(inputs);
  const values = {
    library:
      isAdopted(inputs) || inputs.withoutStarter || (rootAppKind(inputs) && !firstLibrary(inputs)) ? false : library,
  };
  return { files: [{ from: 'templates/opt-in/usage.md.hbs', to: 'docs/usage.md', values, starter: true }] };
}

export const LIBRARY_BLOCKS = [
  buildOutputBlock('build'),
  // The package scripts let the user run each tool by hand, and show a dead-code check that the dependency is used.
  buildOutputBlock('publint', (inputs) => ({
    devDependencies: pinned('publint'),
    packageJson: { scripts: { publint: `publint ${libraryDirectory(inputs)}` } },
    words: ['publint'],
  })),
  buildOutputBlock('attw', (inputs) => ({
    devDependencies: pinned('@arethetypeswrong/cli'),
    packageJson: {
      scripts: { attw: `attw --pack ${libraryDirectory(inputs)}${isAdopted(inputs) ? '' : ' --profile esm-only'}` },
    },
    words: ['attw', 'arethetypeswrong'],
  })),
  buildOutputBlock('pack'),
  buildOutputBlock('smoke'),
  {
    tools: ['snippets'],
    slot: 'snippets',
    langs: ['ts'],
    provide: (inputs) => ({ ...usagePage(inputs), checks: { snippets: 'snippets' } }),
  } satisfies ToolBlock<'snippets'>,
  buildOutputBlock('snippets-dist', usagePage),
];
