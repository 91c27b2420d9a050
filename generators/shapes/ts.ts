import { ADDABLE_BLOCKS } from '../blocks/addable.ts';
import { REPO_BLOCKS } from '../blocks/repo/all.ts';
import { workflow } from '../blocks/repo/workflow.ts';
import { TS_TOOL_BLOCKS } from '../blocks/ts/all.ts';
import { managerOf } from '../blocks/ts/layout.ts';
import { checkrideCommand, manager } from '../blocks/ts/manager.ts';
import { resolveNames } from '../blocks/ts/names.ts';
import { oxfmt } from '../blocks/ts/oxfmt.ts';
import { rootPackage } from '../blocks/ts/package.ts';
import { readme } from '../blocks/ts/readme.ts';
import { buildStep, flatStarter, hybridStarter, monorepoStarter } from '../blocks/ts/starters.ts';
import type { Answers, Block, CommandLine, Shape } from '../model.ts';

function toolInstalls(slots: Answers['add']): CommandLine[] {
  return ADDABLE_BLOCKS.flatMap(({ slot, installCommand }) =>
    installCommand && slots.includes(slot) ? [installCommand] : [],
  );
}

function tsShape(name: string, description: string, starter: Block): Shape {
  return {
    lang: 'ts',
    name,
    description,
    blocks: [
      starter,
      rootPackage,
      ...TS_TOOL_BLOCKS,
      oxfmt,
      ...REPO_BLOCKS,
      manager,
      readme,
      buildStep,
      workflow(checkrideCommand),
    ],
    resolve: resolveNames,
    install: (answers) => [[managerOf(answers), 'install'], ...toolInstalls(answers.add)],
    check: (answers) => (managerOf(answers) === 'pnpm' ? ['pnpm', 'check'] : [managerOf(answers), 'run', 'check']),
  };
}

export const TS_SHAPES: readonly Shape[] = [
  tsShape('flat', 'One package, with its modules under src/', flatStarter),
  tsShape('monorepo', 'A workspace of apps/* and libs/*', monorepoStarter),
  tsShape('hybrid', 'An app at the root, with internal packages/*', hybridStarter),
];
