import { hasFlag } from '../../../lib/process/arguments.ts';
import { defineTool } from '../../define-tool.ts';
import { gofmtAdapter } from './adapter.ts';

/** `go fmt` takes packages, which become directories. gofmt only prints the code unless it has one of three flags. */
function checkArgs(args: readonly string[], written: readonly string[]): readonly string[] | undefined {
  if (written[0] === 'fmt') {
    const packages = args.slice(1);
    return packages.every((arg) => arg.startsWith('.'))
      ? packages.map((arg) => arg.replace(/\/\.\.\.$/, ''))
      : undefined;
  }
  const isGofmt = /^-[a-z]$/.test(written[0] ?? '') && hasFlag(written, '-l', '-d', '-w');
  return isGofmt && !hasFlag(written, '-r') ? args : undefined;
}

export const gofmt = defineTool({
  name: 'gofmt',
  packs: ['go'],
  adapters: [gofmtAdapter],
  config: false,
  scripts: { alsoStartedAs: 'go', checkArgs, additiveFlags: /^-s$/ },
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: { flags: /^-s$/ },
  leftovers: false,
  prerequisites: false,
  init: true,
});
