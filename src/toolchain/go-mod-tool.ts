import path from 'node:path';

import { shellLine } from '../lib/text.ts';
import { GO, GO_OFFLINE, toolDirective } from './go-modules.ts';
import type { Pin } from './pin.ts';
import { probe } from './probe.ts';

/** With `-deps`, go fails unless every module that the tool needs is downloaded. */
const DESCRIBE = ['list', '-deps', '-f', '{{if not .DepOnly}}{{.Module.Version}}\n{{.Dir}}{{end}}'];

/** A `tool` line in `go.mod`. `resolve` finds the Go that builds and starts it. */
export function goModToolPin(resolve: Pin): Pin {
  return async (spec, context) => {
    const directive = context.staticOnly ? undefined : toolDirective(spec, context);
    const go = directive && (await resolve(GO, context));
    if (!directive || !go || 'missing' in go) return go;

    const { bin } = spec;
    const env = { ...go.env, ...GO_OFFLINE };
    const { stdout, error } = await context.once(`go tool:${context.cwd}:${directive.name}`, () =>
      probe([...go.command, ...DESCRIBE, directive.name], { ...context, env: { ...context.env, ...env } }),
    );
    const manifest = path.relative(context.root, directive.file);
    if (error !== undefined) {
      const inModule = manifest === 'go.mod' ? [] : ['-C', path.dirname(manifest)];
      return {
        bin,
        missing: `${manifest} pins ${directive.name}, but it cannot be built offline (${error})`,
        install: shellLine(['go', ...inModule, 'mod', 'download']),
        pinSource: 'go-mod-tool',
      };
    }
    const [version, source = directive.file] = stdout.trimEnd().split('\n');
    return {
      bin,
      command: [...go.command, 'tool', directive.name],
      pinSource: 'go-mod-tool',
      ...(version ? { version: version.replace(/^v/, '') } : {}),
      pathDirs: go.pathDirs ?? [],
      env,
      evidence: [directive.file, source, ...(go.evidence ?? [])],
    };
  };
}
