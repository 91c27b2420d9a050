import type { FrameworkName, Table } from '../../model.ts';
import { pinned, VITEST_FOR_NODE_20 } from './versions.ts';

/** What the tools need to know of a framework and of the project that its own generator writes. */
interface FrameworkFacts {
  /** The dependency that shows it. */
  readonly package: string;
  /** Matches the component that the first test renders. */
  readonly page: RegExp;
  readonly testPackages: Readonly<Record<string, string>>;
  readonly lintPlugins: readonly string[];
  readonly lintRules?: Table;
  /** More settings for these tools. */
  readonly fallow?: Table;
  readonly markdownlint?: Table;
  /** oxfmt's options for the style that the starter is written in. */
  readonly style: Table;
  /** The words in the starter that cspell does not know. */
  readonly words: readonly string[];
}

const REACT = {
  testPackages: pinned('@testing-library/dom', '@testing-library/react'),
  lintPlugins: ['react', 'jsx-a11y'],
};

/** The first that fits is the project's, since Next.js also depends on React. */
export const FRAMEWORK_FACTS: Readonly<Record<FrameworkName, FrameworkFacts>> = {
  next: {
    ...REACT,
    package: 'next',
    page: /^(src\/)?app\/page\.[jt]sx$/,
    style: { printWidth: 80 },
    words: ['logomark', 'turbopack', 'unrs'],
    // Its starter has the types of Node 20, and npm refuses vitest 5 beside those.
    testPackages: { ...REACT.testPackages, vitest: VITEST_FOR_NODE_20 },
    // next.config.ts names it as a loader, which fallow does not see.
    fallow: { ignoreDependencies: ['@tailwindcss/turbopack'] },
    // The pages that it writes have no title.
    markdownlint: { 'first-line-heading': false },
  },
  sveltekit: {
    package: '@sveltejs/kit',
    page: /^src\/routes\/\+page\.svelte$/,
    testPackages: pinned('@testing-library/svelte'),
    lintPlugins: [],
    lintRules: { 'unicorn/no-empty-file': 'off' },
    style: { useTabs: true, singleQuote: true, trailingComma: 'none', svelte: true },
    words: [],
    // That file is what `$lib` imports, and starts empty.
    fallow: { entry: ['src/lib/index.{js,ts}'] },
  },
  vue: {
    package: '@vitejs/plugin-vue',
    page: /^src\/App\.vue$/,
    testPackages: pinned('@vue/test-utils'),
    lintPlugins: ['vue'],
    style: { semi: false, singleQuote: true },
    words: ['vetur'],
  },
  react: {
    ...REACT,
    package: '@vitejs/plugin-react',
    page: /^src\/App\.[jt]sx$/,
    style: { semi: false, singleQuote: true, printWidth: 80 },
    words: ['tsrs'],
  },
};

export const factsOf = (starter: { readonly framework: FrameworkName } | undefined): FrameworkFacts | undefined =>
  starter && FRAMEWORK_FACTS[starter.framework];
