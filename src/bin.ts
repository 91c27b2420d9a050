#!/usr/bin/env node
import { isNodeSupported } from './cli/supported.ts';

if (isNodeSupported('checkride')) void import('./cli/checkride.ts').then((cli) => cli.startCheckride());
