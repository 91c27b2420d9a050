/** Native code that we know reads no file by itself, beyond the manifests and configs that every key holds. */
export interface NativeHelper {
  /** Matches the path of its addon or program. */
  readonly file: RegExp;
  /** The addon's exports that do read files. */
  readonly reading?: RegExp;
}

const inPackage = (names: string): RegExp => new RegExp(`/node_modules/(${names})/`);

export const NATIVE_HELPERS: readonly NativeHelper[] = [
  {
    file: inPackage('@rolldown/binding-[^/]+|@voidzero-dev/vite-plus-[^/]+|vite-plus'),
    reading: /^Binding(Bundler|BundlerImpl|DevEngine|Watcher)$/,
  },
  { file: inPackage('@rollup/rollup-[^/]+') },
  { file: inPackage('@swc/core(-[^/]+)?|@next/swc-[^/]+'), reading: /File(Sync)?$|^bundle$|^project/ },
  { file: inPackage('@oxc-(parser|transform|minify|resolver)/binding-[^/]+|@unrs/resolver-binding-[^/]+') },
  { file: inPackage('@tailwindcss/oxide(-[^/]+)?'), reading: /^Scanner$/ },
  { file: inPackage('lightningcss(-[^/]+)?'), reading: /^bundle/ },
  {
    file: inPackage(
      'fsevents|@parcel/watcher(-[^/]+)?|bufferutil|utf-8-validate|bcrypt|argon2|@msgpackr-extract/[^/]+',
    ),
  },
];

/** esbuild is a program. It reads files only when it is sent this command. */
export const ESBUILD = {
  file: inPackage('@esbuild/[^/]+|esbuild'),
  build: '\u0007\0\0\0command\u0003\u0005\0\0\0build',
};

/** Lines of shell with which worker pools and native packages ask about the machine. */
export const MACHINE_QUERY: RegExp =
  /^(cat \/proc\/cpuinfo \| grep "(physical|core) id" \|\s*sort \|\s*uniq \|\s*wc -l|sysctl -n hw\.\w+|ldd --version|which ldd)$/;
