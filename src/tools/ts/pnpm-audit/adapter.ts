import * as z from 'zod/mini';

import type { AdapterDefinition, ParseInput, ToolReport } from '../../adapter.ts';
import { parseJson } from '../../shared/parsing.ts';
import { audit, failureIn, Metadata, NamedAdvisory, reportOf } from '../shared/audit.ts';

const PnpmReport = z.object({ advisories: z.record(z.string(), NamedAdvisory), metadata: Metadata });

function parsePnpm(input: ParseInput): ToolReport {
  return failureIn(input.text) ?? reportOf(Object.values(parseJson(input.text, PnpmReport).advisories), input);
}

export const pnpmAuditAdapter: AdapterDefinition = { ...audit('pnpm'), parse: parsePnpm };
