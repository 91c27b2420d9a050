import type { ScriptUsage } from '../../facets.ts';
import { checkUnless } from '../../shared/check-args.ts';

export const terraformScripts: ScriptUsage = { checkArgs: checkUnless(/^(-|-help)$/, ['-no-color']) };
