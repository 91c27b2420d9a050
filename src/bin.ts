#!/usr/bin/env node
import { launch } from './cli/launch.ts';

launch('checkride', () => import('./cli/checkride.ts').then((cli) => cli.startCheckride()));
