import { writeCreation } from './project/writer.ts';
import { listChanges } from './report/creation.ts';
import { generatorContextAt, nameProblem, packagesFor, planGeneration } from './scaffold/generate/generation.ts';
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
  const context = generatorContextAt(plop.getDestBasePath());
  for (const generator of generatorsFor(context)) {
    const packages = packagesFor(generator, context);
    const prompts = [
      { type: 'input', name: 'name', message: 'Name', validate: (name: string) => nameProblem(name) ?? true },
      ...(packages.length > 1 ? [{ type: 'list', name: 'in', message: 'Where', choices: packages }] : []),
    ];
    const action = async (answers: Record<string, unknown>): Promise<string> => {
      const parentPackage = packages.find((candidate) => candidate === answers['in']) ?? packages[0] ?? context.top;
      const { creation, notes, nextSteps } = await planGeneration(
        context,
        generator,
        String(answers['name']),
        parentPackage,
      );
      writeCreation(creation);
      return [`\n${listChanges(creation)}`, ...notes, `Next: ${nextSteps.join(' && ')}`].join('\n');
    };
    plop.setGenerator(generator.kind, { description: generator.about, prompts, actions: [action] });
  }
}
