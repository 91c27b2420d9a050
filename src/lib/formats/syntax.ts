import path from 'node:path';

export type Syntax = 'js' | 'go' | 'rust' | 'python' | 'shell' | 'hcl' | 'markdown' | 'component' | 'data';

const EXTENSIONS: Readonly<Record<Syntax, RegExp>> = {
  js: /^\.([cm]?[jt]s|[jt]sx)$/,
  go: /^\.go$/,
  rust: /^\.rs$/,
  python: /^\.pyi?$/,
  shell: /^(\.(sh|bash|bats|ksh))?$/,
  hcl: /^\.(tf|tofu|hcl|tfvars)$/,
  markdown: /^\.(md|mdx|markdown)$/,
  component: /^\.(vue|svelte|astro|html|css|pcss|scss|sass|less|jsonc)$/,
  data: /^\.(ya?ml|toml)$/,
};

const SYNTAXES = Object.keys(EXTENSIONS).filter((name): name is Syntax => name in EXTENSIONS);

/** Guesses the syntax from the file's name alone. A file without an extension is taken for a shell script. */
export function syntaxOf(file: string): Syntax | undefined {
  const extension = path.posix.extname(file).toLowerCase();
  return SYNTAXES.find((syntax) => EXTENSIONS[syntax].test(extension));
}
