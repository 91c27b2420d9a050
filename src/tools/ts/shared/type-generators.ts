import type { Scope } from '../../adapter.ts';

/** `next typegen` came with 15.5. A range with no number, such as `latest`, is taken to be newer. */
function hasTypegen(range: string): boolean {
  const [, major = Infinity, minor = 0] = /(\d+)(?:\.(\d+))?/.exec(range) ?? [];
  return Number(major) > 15 || (Number(major) === 15 && Number(minor) >= 5);
}

/** The frameworks here leave the check to plain tsc. The checkers of the others generate their own types. */
export function typeGenerator({ packageJson, files }: Scope): string[] | undefined {
  const { next, '@react-router/dev': router } = packageJson?.dependencies ?? {};
  const has = (pattern: RegExp): boolean => files.some((file) => pattern.test(file));
  if (next !== undefined && hasTypegen(next) && has(/^(src\/)?(app|pages)\//)) return ['next', 'typegen'];
  return router !== undefined && has(/^(src\/)?app\/routes\.[jt]s$/) ? ['react-router', 'typegen'] : undefined;
}
