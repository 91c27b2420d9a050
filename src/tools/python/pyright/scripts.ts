import type { ScriptUsage } from '../../facets.ts';
import { checkUnless } from '../../shared/check-args.ts';

export const pyrightScripts: ScriptUsage = {
  checkArgs: checkUnless(/^(-$|--(verifytypes|createstub|writebaseline))/),
  additiveFlags: /^--(warnings|threads(=\d+)?)$/,
};
