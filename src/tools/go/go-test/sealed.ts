import { readText } from '../../../lib/fs/files.ts';
import type { GoPackage } from '../shared/listing.ts';
import { headerOf } from '../shared/outline.ts';

// Go's test cache misses child processes, connections, files outside the module, and any read before `m.Run`. A package
// is sealed when its code can do none of that. The lists name what is safe, so that what Go adds later is not.

const words = (text: string): RegExp => new RegExp(`^(${text.trim().split(/\s+/).join('|')})$`);

/** The standard packages that open nothing by name, but for the members in `OPENS_BY_NAME`. */
const SAFE_IMPORT = words(`
  archive/tar bufio bytes cmp compress/.+ container/.+ context crypto(/(?!tls|x509).+)? database/sql/driver embed
  encoding(/.+)? errors flag fmt go/(ast|constant|format|printer|scanner|token) hash(/.+)? html(/template)? image(/.+)?
  index/.+ io(/fs)? iter log(/slog)? maps math(/.+)? net/(netip|url) path reflect regexp(/syntax)? runtime(/debug)?
  slices sort strconv strings structs sync(/atomic)? testing(/(fstest|iotest|quick|slogtest|synctest))? text/.+ time
  unicode(/.+)? unique unsafe weak`);

/** The standard packages of which only some members are safe. */
const SAFE_MEMBERS = new Map([
  [
    'os',
    words(`Args Environ Err\\w+ Exit Expand ExpandEnv File FileInfo FileMode Getenv Is[A-Z]\\w+ LookupEnv Mode\\w+
      PathError PathListSeparator PathSeparator Pipe Setenv Stderr Stdin Stdout Unsetenv`),
  ],
  ['path/filepath', words('Base Clean Dir Ext FromSlash IsAbs IsLocal Join Match Rel Separator Split ToSlash')],
  ['io/ioutil', words('Discard NopCloser ReadAll')],
]);

/** Templates and time zones are read from files. The rest get round the lists, or would notice the salt. */
const OPENS_BY_NAME = /\b(ParseFiles|ParseGlob|LoadLocation|Chdir|GODEBUG)\b|go:linkname/;

/** A read of a path that is spelled out, and lies in the `testdata` of the package under test. */
const NAME = String.raw`(?:(?!\.\.)[^"\\])*`;
const TESTDATA_READ = new RegExp(
  String.raw`\b(?:os|ioutil)\.(?:Open|ReadFile|ReadDir|Stat)\((?:"(?:\./)?testdata(?:/${NAME})?"|filepath\.Join\("testdata"(?:, "${NAME}")*\))\)`,
  'g',
);

function usesOnly(safe: RegExp, name: string, source: string): boolean {
  const header = headerOf(source);
  const [mentions = 0, plain = 0] = [`["\`]${name}["\`]`, `^(import)?\\s*"${name}"`].map(
    (pattern) => header.match(new RegExp(pattern, 'gm'))?.length ?? 0,
  );
  // Under another name, its members cannot be told.
  if (mentions !== plain) return false;
  const uses = source.matchAll(new RegExp(String.raw`\b${name.replace(/.*\//, '')}\s*\.\s*([A-Z]\w*)`, 'g'));
  return [...uses].every(([, member = '']) => safe.test(member));
}

function hasSealedCode({ files, imports }: GoPackage): boolean {
  const limited = [...SAFE_MEMBERS].filter(([name]) => imports.includes(name));
  return files.every((file) => {
    const source = file.endsWith('.go') ? readText(file, Infinity)?.replaceAll(TESTDATA_READ, '') : undefined;
    return (
      source !== undefined &&
      !OPENS_BY_NAME.test(source) &&
      limited.every(([name, safe]) => usesOnly(safe, name, source))
    );
  });
}

/** Gives the test of whether a package, with all that it imports, reads nothing but variables and `testdata`. */
export function sealedAmong(packages: readonly GoPackage[]): (name: string) => boolean {
  const byName = new Map(packages.map((each) => [each.name, each]));
  const known = new Map<string, boolean>();

  function judge(name: string): boolean {
    const found = byName.get(name);
    if (!found) return SAFE_IMPORT.test(name) || SAFE_MEMBERS.has(name);
    if (found.isTestMain) return found.imports.filter((each) => byName.has(each)).every(isSealed);
    return !found.usesC && found.imports.every(isSealed) && hasSealedCode(found);
  }

  function isSealed(name: string): boolean {
    const verdict = known.get(name) ?? judge(name);
    known.set(name, verdict);
    return verdict;
  }
  return isSealed;
}
