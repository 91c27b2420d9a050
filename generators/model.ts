import type { HarnessName, HookName } from '../src/agents/names.ts';
import type { Install } from '../src/model/install.ts';
import type { AppKind, Language, PackageManager, SlotName } from '../src/model/slots.ts';
import type { ToolWithBlock } from '../src/tools/registry.ts';

/** The shape of a repository that `init` adopted and did not create. */
export const ADOPTED = 'existing';

/** What `--add` sets up besides slots. */
export const ADD_ONS = ['library', 'git-hook', 'dependency-updates', 'editor'] as const;
export type AddOn = (typeof ADD_ONS)[number];

export const FRAMEWORKS = ['next', 'sveltekit', 'vue', 'react'] as const;
export type FrameworkName = (typeof FRAMEWORKS)[number];

/** What `--add recommended` found in an adopted project. The paths are from its root. */
export interface Starter {
  readonly framework: FrameworkName;
  /** The component that the first test renders. */
  readonly page?: string | undefined;
  readonly viteConfig?: string | undefined;
}

/** A published copy of checkride, from `--runtime`. */
export interface PublishedRuntime {
  readonly package: string;
  readonly version: string;
}

/** The slots that `--add` set up in a target other than the main language's at the root. */
export interface TargetAddition {
  readonly target: string;
  readonly lang: Language;
  readonly root: string;
  readonly pm?: PackageManager | undefined;
  readonly slots: readonly SlotName[];
}

/** How the workflow fits into an adopted repository. */
export interface WorkflowChoices {
  /** From the project root, so it starts with `../` in a project below the top of the checkout. */
  readonly file: string;
  /** The project root, from the top of the checkout. */
  readonly directory: string;
  /** By action: what follows its `@` in the repository's own workflows. */
  readonly pins: Readonly<Record<string, string>>;
  /** The licence notice of those workflows, as comment lines. */
  readonly header?: string | undefined;
}

/** Everything that `init` was told or chose, defaults included. The manifest records it, so it is plain data. */
export interface Answers {
  readonly lang: Language;
  /** One of the language's shapes, or `ADOPTED`. */
  readonly shape: string;
  readonly name: string;
  /** A project that 0.1.0 created has none. It keeps its checks and the way that its packages are built. */
  readonly edition?: 2 | undefined;
  /** TypeScript: the kind of the first app. A flat project without one is a library, and a workspace gets a `cli`. */
  readonly kind?: AppKind | undefined;
  readonly withoutStarter?: true | undefined;
  /** TypeScript: the npm scope, without its `@`. */
  readonly scope?: string | undefined;
  /** Go: the module path. */
  readonly module?: string | undefined;
  /** An SPDX expression, or `UNLICENSED`. */
  readonly license: string;
  readonly author?: string | undefined;
  readonly year: number;
  readonly pm?: PackageManager | undefined;
  readonly runtime?: PublishedRuntime | undefined;
  /** Slots that `--add` set up, beyond the shape's own. */
  readonly add: readonly SlotName[];
  readonly addOns?: readonly AddOn[] | undefined;
  /** The slots of `add` get configs that suit it. */
  readonly starter?: Starter | undefined;
  readonly addTo?: readonly TargetAddition[] | undefined;
  /** An adopted repository that starts the launcher directly, on the Node that is on `PATH`. */
  readonly withoutMise?: true | undefined;
  readonly ci: boolean;
  /** What the workflow must install. Only an adopted repository with the workflow has this. */
  readonly installs?: readonly Install[] | undefined;
  /** A workflow that 0.1.0 wrote has none. */
  readonly workflow?: WorkflowChoices | undefined;
  /** When this is absent, the project gets every hook. */
  readonly hooks?: readonly HookName[] | undefined;
  /** When this is absent, the project gets Claude Code and the clients that are detected. */
  readonly harnesses?: readonly HarnessName[] | undefined;
}

/** What blocks and templates see. */
export interface Inputs extends Answers {
  /** The vendored runtime, from the project root. Absent when the project gets checkride another way. */
  readonly tarball: string | undefined;
}

interface FileFlags {
  /**
   * A starter file belongs to the user once it is written: the manifest does not record it, and `upgrade` never touches
   * it.
   */
  readonly starter?: true;
  readonly executable?: true;
}

export type BlockFile = FileFlags &
  (
    | {
        /**
         * A file or directory of the package, such as `templates/ts/flat` or `rules/go`. A name that ends in `.hbs`
         * is rendered and loses that ending; any other is copied. Names may hold `{{name}}`.
         */
        readonly from: string;
        /** Where that file or directory lands. The default is the project root. */
        readonly to?: string;
        /** Values for the templates, beyond the inputs. */
        readonly values?: Readonly<Record<string, unknown>>;
        /** Transforms each file's text, after any rendering. */
        readonly adapt?: (text: string) => string;
      }
    | { readonly path: string; readonly text: string }
    /** The data is written as JSON, YAML or TOML, according to the path's extension. */
    | { readonly path: string; readonly data: unknown }
  );

export type Table = Readonly<Record<string, unknown>>;

/** What blocks put into the files they share. Lists are joined and tables merged, in the order of the blocks. */
export interface Contributions {
  readonly files: readonly BlockFile[];
  /** Exact npm versions. */
  readonly devDependencies: Readonly<Record<string, string>>;
  /** Other keys of the root `package.json`, such as `scripts`. */
  readonly packageJson: Table;
  /** Keys of `mise.toml`, such as `tools`. */
  readonly mise: Table;
  /** Entries of the config's `checks`. In a project of one target, that target gets those of its language. */
  readonly checks: Table;
  /** Other keys of `checkride.config.json`. */
  readonly config: Table;
  /** One-line conventions for the AGENTS.md stanza. */
  readonly agents: readonly string[];
  /** Lines of `.gitignore`. */
  readonly ignore: readonly string[];
  /** Text whose words the spell checker must accept. */
  readonly words: readonly string[];
  /** GitHub Actions steps between the checkout and the check. */
  readonly ciSteps: readonly Table[];
  /** GitHub Actions steps after the check. */
  readonly laterCiSteps: readonly Table[];
}

/**
 * A block describes what `init` writes for one tool or one concern. Its functions are pure: the same inputs give the
 * same files.
 */
export interface Block {
  /** The slot by which `--add <slot>` finds the block. */
  readonly slot?: SlotName;
  /** The languages that `--add` offers the block for. The default is all of them. */
  readonly langs?: readonly Language[];
  /** A project that 0.1.0 created does not get it, because an upgrade turns no check on. */
  readonly isNewInEdition?: true;
  provide?(inputs: Inputs): Partial<Contributions>;
  /** Builds files from what all the blocks provided. */
  assemble?(contributions: Contributions, inputs: Inputs): readonly BlockFile[];
}

/** What the user had already written in the directory of a new project. */
export interface ExistingContent {
  /** The file name of the README, if it is in Markdown. */
  readonly readme: string | undefined;
  /** The README's title, and the name, author, description and keywords in `package.json`. */
  readonly descriptions: readonly string[];
  /** The names of the files that a formatter could object to. */
  readonly keptFiles: readonly string[];
}

/** Tells `generate` how to add words to a spell checker's config. */
export interface SpellingDictionary {
  /** The names that the config file may have. */
  readonly files: readonly string[];
  /** Returns the config's text with the words of `names` added. */
  withWords(text: string, file: string, names: readonly string[]): string;
}

/** The block that sets up a tool of the registry. One block may choose among several tools, as the audit block does. */
export interface ToolBlock<Name extends ToolWithBlock = ToolWithBlock> extends Block {
  readonly tools: readonly Name[];
  readonly slot: SlotName;
  /** Rewrites the tool's new config so that the user's existing content passes. Returns `undefined` for any other file. */
  acceptExisting?(file: string, contents: string, existing: ExistingContent): string | undefined;
  readonly dictionary?: SpellingDictionary;
  /** The npm package that the tests written by `generate` import. */
  readonly testPackage?: string;
  /** The command that installs the tool in a TypeScript project, when the package manager cannot. */
  readonly installCommand?: CommandLine;
}

export type CommandLine = readonly [string, ...string[]];

export interface Shape {
  readonly lang: Language;
  readonly name: string;
  /** One line for the wizard. */
  readonly description: string;
  readonly blocks: readonly Block[];
  /** Throws `UserError` for answers that the language refuses, and fills its own defaults. */
  resolve?(answers: Answers): Answers;
  /** The steps that need the network. `init` prints them, and `--install` runs them. */
  install(answers: Answers): readonly CommandLine[];
  /** Returns the command that runs the project's checks. */
  check(answers: Answers): CommandLine;
}
