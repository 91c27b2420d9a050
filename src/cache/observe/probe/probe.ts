import { createRequire, syncBuiltinESMExports } from 'node:module';
import { getEnvironmentData, isMainThread, setEnvironmentData } from 'node:worker_threads';

import { type Probe, PROBE_VARIABLE, type ProbeSettings } from '../../../model/observation.ts';
import { removeProbeVariables } from '../programs.ts';
import { THREAD_PRELOAD, watchChildren } from './children.ts';
import { watchFiles } from './files.ts';
import { HAS_OPEN_LOADER, watchModules } from './modules.ts';
import { watchNetwork } from './network.ts';
import { EventRecorder } from './recorder.ts';
import { watchCloning, watchVariables } from './variables.ts';

function watchAll(probe: EventRecorder & Probe): void {
  const { driver } = probe.settings;
  if (PROBE_VARIABLE in process.env) removeProbeVariables(process.env, __filename);
  process.execArgv = process.execArgv.filter((arg) => arg !== THREAD_PRELOAD);
  if (driver !== undefined) createRequire(__filename)(driver).install(probe);
  for (const watch of [watchFiles, watchChildren, watchNetwork, watchModules, watchCloning]) watch(probe);
  process.env = probe.watchVariables(process.env);
}

function install(settings: ProbeSettings): Probe {
  const recorder = new EventRecorder(settings);
  const probe = Object.assign(recorder, {
    watchVariables: (variables: NodeJS.ProcessEnv, scope?: string) => watchVariables(recorder, variables, scope),
  });
  recorder.safely(() => {
    // Node's own threads, such as the one that runs loaders, find the settings here.
    setEnvironmentData(PROBE_VARIABLE, settings);
    if (settings.opensOnly && HAS_OPEN_LOADER) {
      // The variables stay, so its children load the probe too.
      recorder.findsModulesByReads = true;
      watchFiles(recorder);
    } else watchAll(probe);
    syncBuiltinESMExports();
    recorder.record('start', settings.child);
  });
  return probe;
}

const settings: ProbeSettings | null = isMainThread
  ? JSON.parse(process.env[PROBE_VARIABLE] ?? 'null')
  : Object(getEnvironmentData(PROBE_VARIABLE));

/** Node loads this file before the tool. A driver gets the probe by requiring it again. */
export const probe: Probe | undefined = settings?.log === undefined ? undefined : install(settings);
