import { writeCreation } from './project/writer.ts';
import { listChanges } from './report/creation.ts';
import { faultInName, homesFor, planGeneration, siteAt } from './scaffold/generate/generation.ts';
import { generatorsFor } from './scaffold/generate/kinds/all.ts';

/** The part of plop's API that the pack uses, spelled out so that its types need no plop installed. */
export interface Plop {
  getDestBasePath(): string;
  setGenerator(
    name: string,
    config: {
      description: string;
      prompts: object[];
      actions: ((answers: Record<string, unknown>) => Promise<string>)[];
    },
  ): unknown;
}

/** The generators that fit the project, for `await plop.load('checkride/plop')` in a plopfile. */
export default function checkridePack(plop: Plop): void {
  const paths = siteAt(plop.getDestBasePath());
  for (const generator of generatorsFor(paths)) {
    const homes = homesFor(generator, paths);
    const prompts = [
      { type: 'input', name: 'name', message: 'Name', validate: (name: string) => faultInName(name) ?? true },
      ...(homes.length > 1 ? [{ type: 'list', name: 'in', message: 'Where', choices: homes }] : []),
    ];
    const action = async (answers: Record<string, unknown>): Promise<string> => {
      const home = homes.find((candidate) => candidate === answers['in']) ?? homes[0] ?? paths.top;
      const { creation, notes, nextSteps } = await planGeneration(paths, generator, String(answers['name']), home);
      writeCreation(creation);
      return [`\n${listChanges(creation)}`, ...notes, `Next: ${nextSteps.join(' && ')}`].join('\n');
    };
    plop.setGenerator(generator.kind, { description: generator.about, prompts, actions: [action] });
  }
}
