import type { ScriptUsage } from '../../facets.ts';
import { checkUnless } from '../../shared/check-args.ts';

const RUNS_NO_TEST = /^(-V$|--(co|collect-?only|fixtures.*|markers|setup-(only|plan)|cache-show.*|snapshot-update)$)/;

/** These write a report in the project. */
const OUTPUT_FLAGS = [
  '--cov-report=',
  '--junitxml=',
  '--junit-xml=',
  '--html=',
  '--self-contained-html',
  '--json-report',
  '--json-report-file=',
  '--report-log=',
  '--alluredir=',
  '--log-file=',
];

export const pytestScripts: ScriptUsage = {
  alsoStartedAs: 'py.test',
  checkArgs: checkUnless(RUNS_NO_TEST, OUTPUT_FLAGS),
  additiveFlags:
    /^(-([vsxl]+|r[A-Za-z]+|n=?(\d+|auto|logical)|W=?error)|--(verbose|exitfirst|showlocals|strict(-markers|-config)?|cov(-branch|-append)?|(cov(-config|-fail-under|-context)?|numprocesses|dist|durations|maxfail|tb|capture)=.+))$/,
};
