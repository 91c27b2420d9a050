/** Directories that hold samples, test data or other people's code, and hidden ones. No target is proposed in them. */
const ASIDE_DIRECTORY =
  /^(\..+|_.*|testdata|fixtures?|test-fixtures|examples?|samples?|templates?|vendor|third[-_]party|node_modules)$/;

/** Returns the outermost directory of a file's path in which no target is proposed, if there is one. */
export function asideDirectoryOf(file: string): string | undefined {
  const directories = file.split('/').slice(0, -1);
  const index = directories.findIndex((name) => ASIDE_DIRECTORY.test(name));
  return index < 0 ? undefined : directories.slice(0, index + 1).join('/');
}

/** More places where a manifest is a test's input or a demo, though `init` may propose a target there. */
const SAMPLE_DIRECTORY = /(^|\/)([\w.-]*(fixtures?|test[-_]?(data|suite)|playgrounds?)|demos?|vendored|external)\//i;

/** Whether a project nested there may go unchecked without anyone asking for that. */
export function isSample(file: string): boolean {
  return asideDirectoryOf(file) !== undefined || SAMPLE_DIRECTORY.test(file);
}
