import fs from 'node:fs';
import path from 'node:path';
import { unescape } from 'node:querystring';

import { entryAt, isDirectory, isFile, statOf } from '../../../lib/fs/files.ts';
import { pathMatcher } from '../../../lib/fs/globs.ts';
import { ancestorsOf, isInside, isMarkdown } from '../../../lib/fs/paths.ts';
import { suggestion } from '../../../lib/suggest.ts';
import type { Finding } from '../../../model/finding.ts';
import { RUNTIME_DIR } from '../../../model/names.ts';
import { checkoutOf } from '../../../project/root.ts';
import type { RunContext } from '../../adapter.ts';
import type { Link } from './document.ts';
import { Documents } from './documents.ts';

/** Matches a link to another host or scheme, or one that holds a template's placeholder. */
const NOT_A_FILE = /^([a-z][a-z\d+.-]*:|\/\/)|\{\{|\$\{/i;

/**
 * On a host such as GitHub, a link that climbs out of the repository leads to a page such as its issues or its wiki.
 */
const FORGE_PAGE =
  /^(\.\.\/)+(issues|pulls?|wiki|releases|actions|discussions|security|graphs|commits?|compare|labels|tags|blob|tree)\b/;

/** Anchors that such a host adds itself: the top of a page, or a range of its lines. */
const FORGE_ANCHOR = /^(|top|readme|l\d+(c\d+)?(-l\d+(c\d+)?)?)$/;

/** Only a Markdown page has anchors that can be checked. */
type LinkTarget = 'missing' | 'other' | { readonly page: string };

type LinkProblem = Pick<Finding, 'rule' | 'message' | 'stableMessage'>;

/** Tests for a file as a case-sensitive file system would, so that every machine gives the same verdict. */
function caseSensitiveExists(top: string): (file: string) => boolean {
  const listings = new Map<string, Set<string>>();
  const exists = (file: string): boolean => {
    if (file === top) return true;
    const directory = path.dirname(file);
    if (!listings.has(directory)) {
      const names = exists(directory) && isDirectory(directory) ? fs.readdirSync(directory) : [];
      listings.set(directory, new Set(names.map((name) => name.normalize())));
    }
    return listings.get(directory)?.has(path.basename(file).normalize()) ?? false;
  };
  return (file) => exists(file) && statOf(file) !== undefined;
}

function chosenFiles({ files, args, cwd }: RunContext): string[] {
  const wanted = args.filter((glob) => !glob.startsWith('!'));
  const isWanted = wanted.length > 0 ? pathMatcher(wanted) : () => true;
  const isLeftOut = pathMatcher([
    RUNTIME_DIR,
    ...args.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)),
  ]);
  return files.filter((file) => isMarkdown(file) && isWanted(file) && !isLeftOut(file) && isFile(path.join(cwd, file)));
}

/** Resolves an address from a directory. Many links share an address, so each is looked up once. */
function linkResolver(context: RunContext): (address: string, directory: string) => LinkTarget {
  const top = checkoutOf(context.root);
  const exists = caseSensitiveExists(top);
  const listed = new Set(context.files.flatMap((file) => ancestorsOf(path.join(context.cwd, file))));
  const known = new Map<string, LinkTarget>();

  const lookUp = (address: string, directory: string): LinkTarget => {
    const bases = address.startsWith('/') ? [top, context.root] : [directory];
    const candidates = bases.map((base) => path.resolve(base, `./${unescape(address)}`));
    if (FORGE_PAGE.test(address) && candidates.every((candidate) => !isInside(top, candidate))) return 'other';
    for (const candidate of candidates)
      if (!listed.has(candidate) || entryAt(candidate)?.isSymbolicLink()) context.dependsOn(candidate);
    const found = candidates.find((candidate) => (isInside(top, candidate) ? exists(candidate) : statOf(candidate)));
    if (found === undefined) return 'missing';
    return isMarkdown(found) && isFile(found) ? { page: found } : 'other';
  };
  return (address, directory) => {
    const key = `${directory}\0${address}`;
    const target = known.get(key) ?? lookUp(address, directory);
    known.set(key, target);
    return target;
  };
}

/** Every link in the Markdown files that leads to no file or heading. Nothing is fetched. */
export async function findBrokenLinks(context: RunContext): Promise<Finding[]> {
  const targetOf = linkResolver(context);
  const documents = new Documents(context.stateDir);
  const anchorsByPage = new Map<string, Set<string>>();

  async function problemWith({ url }: Link, from: string): Promise<LinkProblem | undefined> {
    if (NOT_A_FILE.test(url)) return undefined;
    const [, address = '', fragment = ''] = /^([^?#]*)[^#]*#?(.*)$/s.exec(url) ?? [];
    const target = address === '' ? { page: from } : targetOf(address, path.dirname(from));
    if (target === 'missing') return { rule: 'missing-file', message: `${url} does not exist` };

    const anchor = unescape(fragment)
      .toLowerCase()
      .replace(/^user-content-/, '')
      .normalize();
    if (target === 'other' || FORGE_ANCHOR.test(anchor)) return undefined;
    const anchors =
      anchorsByPage.get(target.page) ??
      new Set((await documents.get(target.page)).anchors.map((each) => each.normalize()));
    anchorsByPage.set(target.page, anchors);
    if (anchors.has(anchor)) return undefined;
    const stableMessage = `${url} names no heading or anchor.`;
    return { rule: 'missing-anchor', message: stableMessage + suggestion(anchor, [...anchors]), stableMessage };
  }

  const findings: Finding[] = [];
  for (const file of chosenFiles(context)) {
    // The links in a symlinked file are relative to its real location.
    const from = fs.realpathSync.native(path.join(context.cwd, file));
    const { links, undefinedReferences, isUnreadable } = await documents.get(from);
    if (isUnreadable)
      findings.push({
        file,
        line: null,
        rule: 'encoding',
        message: 'the file is not UTF-8. Save it as UTF-8',
        gates: true,
      });
    for (const link of links) {
      const problem = await problemWith(link, from);
      if (problem) findings.push({ file, line: link.line, column: link.column, ...problem, gates: true });
    }
    for (const { url, line, column } of undefinedReferences) {
      findings.push({
        file,
        line,
        column,
        rule: 'missing-definition',
        message: `[${url}] has no definition`,
        gates: true,
      });
    }
  }
  documents.save();
  return findings;
}
