import type { GitContext } from '../lib/git/git.ts';
import type { Io } from '../model/io.ts';
import { listFiles } from '../project/list-files.ts';
import { ignoreFilter } from './filters.ts';
import { projectRoot } from './paths.ts';
import { findSources, type Sources } from './rules/load.ts';
import { loadSettings, type Settings, type SettingsChoice } from './settings.ts';

export interface Project {
  readonly root: string;
  /** Runs git at the root. */
  readonly git: GitContext;
  readonly settings: Settings;
  readonly isIgnored: (file: string) => boolean;
  /** The project's files, without the ignored ones. */
  readonly files: readonly string[];
  readonly sources: Sources;
}

export async function openProject(
  { cwd, env, signal }: Pick<Io, 'cwd' | 'env' | 'signal'>,
  choice: SettingsChoice = {},
): Promise<Project> {
  const root = projectRoot(cwd);
  const git = { cwd: root, env, signal };
  const { settings } = loadSettings(root, env, choice);
  const isIgnored = ignoreFilter(root, settings);
  const files = (await listFiles(git)).filter((file) => !isIgnored(file));
  return { root, git, settings, isIgnored, files, sources: findSources(root, settings, files) };
}
