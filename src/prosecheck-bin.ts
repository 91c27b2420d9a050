#!/usr/bin/env node
import { isNodeSupported } from './cli/supported.ts';

if (isNodeSupported('prosecheck')) void import('./cli/prosecheck.ts').then((cli) => cli.startProsecheck());
