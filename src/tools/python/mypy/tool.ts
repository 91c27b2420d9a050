import { defineTool } from '../../define-tool.ts';
import { checkUnless } from '../../shared/check-args.ts';
import { pythonSections } from '../../shared/config-names.ts';
import { CONFIGS, mypyAdapter } from './adapter.ts';

const REPORTS = 'any-exprs cobertura-xml html linecount linecoverage lineprecision txt xml xslt-html xslt-txt'.split(
  ' ',
);

export const mypy = defineTool({
  name: 'mypy',
  packs: ['python'],
  adapters: [mypyAdapter],
  config: { files: CONFIGS },
  scripts: {
    checkArgs: checkUnless(/^(-[cV]|--command(=.*)?)$/, [
      '--junit-xml=',
      ...REPORTS.map((name) => `--${name}-report=`),
    ]),
    additiveFlags:
      /^(-v|--(verbose|strict|no-incremental|(warn|disallow|show)-[\w-]+|check-untyped-defs|(no-)?color-output))$/,
  },
  adoption: false,
  guard: { sections: pythonSections('mypy') },
  suppressions: {
    comments: {
      'python-types': /^type:\s*ignore\b(?:\[([^\]]*)\])?/,
      'python-types-file': /^mypy:\s*((?:ignore|disable|allow|no)\S*)/,
    },
  },
  staticOnly: false,
  leftovers: ['.mypy_cache'],
  prerequisites: false,
  init: false,
});
