import { APP_KINDS, type AppKind } from '../../../src/model/slots.ts';
import type { Answers, BlockFile, Table } from '../../model.ts';
import { BUILD_CONFIG, BUILD_SCRIPT, buildConfig, rootConfigFrom } from './build.ts';
import { sourceCondition } from './layout.ts';
import { pinned } from './versions.ts';

export const APP_DESCRIPTIONS: Readonly<Record<AppKind, string>> = {
  cli: 'A command-line program',
  api: 'An HTTP API on Hono',
  web: 'A React app on Vite',
};

export const APP_CHOICES = APP_KINDS.map((value) => ({ title: value, value, description: APP_DESCRIPTIONS[value] }));

export interface NewApp {
  readonly kind: AppKind;
  /** From the project root, which is `.`. */
  readonly directory: string;
  /** Whether it gets example code, beyond what it takes to start. */
  readonly hasStarter: boolean;
  /** What its example imports the first library as. */
  readonly library?: string | undefined;
}

/** What an app puts in its own package. */
export interface AppPackage {
  readonly files: readonly BlockFile[];
  readonly scripts: Table;
  readonly dependencies: Readonly<Record<string, string>>;
  readonly devDependencies: Readonly<Record<string, string>>;
}

/** What code for a browser needs in its tsconfig. */
export const BROWSER_OPTIONS: Table = { lib: ['es2024', 'dom'], types: ['vite/client'], module: 'preserve' };

/** A placeholder's function, as `describeUserStore` for `user-store`. */
export function identifierFor(name: string, suffix: string = ''): string {
  return `describe${name.replaceAll(/(?:^|[-_.]+)(.?)/g, (_match, letter: string) => letter.toUpperCase())}${suffix}`;
}

export function placeholderModule(to: string, name: string, identifier: string, extension: string = 'ts'): BlockFile {
  return { from: 'templates/generate/ts/module', to, values: { name, identifier, extension }, starter: true };
}

function templatesOf(answers: Answers, app: NewApp, ...names: readonly string[]): BlockFile[] {
  const values = { ...app, library: app.library ?? false, condition: sourceCondition(answers) ?? false };
  return names.map((name) => ({ from: `templates/ts/${name}`, to: app.directory, values, starter: true }));
}

function onNode(answers: Answers, { directory }: NewApp, startFlags: string, devFlags: string): AppPackage {
  const condition = sourceCondition(answers);
  const conditions = condition ? ` --conditions=${condition}` : '';
  return {
    files: [
      {
        path: `${directory}/${BUILD_CONFIG}`,
        data: buildConfig(directory),
        ...(directory !== '.' && { starter: true }),
      },
    ],
    scripts: {
      build: BUILD_SCRIPT,
      start: `node${startFlags} dist/main.js`,
      dev: `node${devFlags}${conditions} src/main.ts`,
    },
    dependencies: {},
    devDependencies: {},
  };
}

function cli(answers: Answers, app: NewApp): AppPackage {
  const base = onNode(answers, app, '', '');
  const placeholder = [
    placeholderModule(`${app.directory}/src/app`, 'app', identifierFor('app')),
    ...templatesOf(answers, app, 'cli'),
  ];
  return { ...base, files: [...base.files, ...(app.library ? templatesOf(answers, app, 'cli-starter') : placeholder)] };
}

function api(answers: Answers, app: NewApp): AppPackage {
  const base = onNode(answers, app, ' --enable-source-maps', ' --watch');
  return {
    ...base,
    files: [...base.files, ...templatesOf(answers, app, 'api', ...(app.hasStarter ? ['api-starter'] : []))],
    dependencies: {
      ...pinned('@hono/node-server', 'hono', 'zod'),
      ...(app.hasStarter && pinned('@hono/zod-validator')),
    },
  };
}

function web(answers: Answers, app: NewApp): AppPackage {
  const { directory, hasStarter } = app;
  const tsconfig = { extends: rootConfigFrom(directory), compilerOptions: BROWSER_OPTIONS };
  return {
    files: [
      ...templatesOf(answers, app, 'web', ...(hasStarter ? ['web-starter'] : [])),
      ...(directory === '.' ? [] : [{ path: `${directory}/tsconfig.json`, data: tsconfig, starter: true as const }]),
    ],
    scripts: { build: 'vite build', start: 'vite preview', dev: 'vite' },
    dependencies: pinned('react', 'react-dom'),
    devDependencies: {
      ...pinned('@testing-library/dom', '@testing-library/react', '@types/react', '@types/react-dom'),
      ...pinned('@vitejs/plugin-react', 'happy-dom', 'vite'),
      ...(hasStarter && pinned('@testing-library/user-event')),
    },
  };
}

export function appPackage(answers: Answers, app: NewApp): AppPackage {
  return { cli, api, web }[app.kind](answers, app);
}
