import { UserError } from '../../../src/model/errors.ts';
import type { Answers } from '../../model.ts';

/** The go command skips or restricts directories with these names, or refuses them because Windows reserves them. */
const SPECIAL = /^(vendor|testdata|internal|con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

export function isPathElement(element: string): boolean {
  return /^[A-Za-z\d]([\w.-]{0,98}[A-Za-z\d])?$/.test(element) && !SPECIAL.test(element);
}

export function resolveGoNames(answers: Answers): Answers {
  const { name, module = `example.com/${name}` } = answers;
  if (!isPathElement(name) || /^v\d+$/.test(name)) {
    throw new UserError(
      `Go cannot use "${name}" as a name. Pass --name with letters, digits, ".", "_" and "-", such as my-tool.`,
    );
  }
  // Without a dot, the first element could be a package of the standard library.
  if (
    !/^[a-z\d-]+(\.[a-z\d-]+)+(\/|$)/.test(module) ||
    !module.split('/').every(isPathElement) ||
    /\/v[01]$/.test(module)
  ) {
    throw new UserError(`--module takes a module path such as github.com/acme/${name}, not "${module}".`);
  }
  return { ...answers, module };
}
