#!/usr/bin/env node
import { launch } from './cli/launch.ts';

launch('prosecheck', () => import('./cli/prosecheck.ts').then((cli) => cli.startProsecheck()));
