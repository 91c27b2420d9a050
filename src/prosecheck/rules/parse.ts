import path from 'node:path';

import { UserError } from '../../model/errors.ts';
import { Frontmatter, readFrontmatter } from './frontmatter.ts';
import { type Heading, type Outline, outlineOf } from './outline.ts';
import type { Rule } from './rule.ts';

type HeadingTitle = Pick<Heading, 'depth' | 'title'>;

const isRulesHeading = (heading: HeadingTitle | undefined, depth: number): boolean =>
  heading?.depth === depth && /^rules:?$/i.test(heading.title);

function slugOf(text: string): string {
  const lowerCase = text.normalize('NFC').toLowerCase();
  const words = lowerCase.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.join('-');
}

/** The headings that no earlier one in the list contains. */
function outermost(headings: readonly Heading[]): Heading[] {
  const kept: Heading[] = [];
  for (const heading of headings) if (heading.depth <= (kept.at(-1)?.depth ?? Infinity)) kept.push(heading);
  return kept;
}

interface RuleContext {
  readonly outline: Outline;
  readonly directory: string;
  /** The frontmatter of the file and of the enclosing section, which a rule's own overrides. */
  readonly inherited: object;
}

function ruleAt({ outline, directory, inherited }: RuleContext, heading: Heading, name: string = heading.title): Rule {
  const { source, lines } = outline;
  if (slugOf(name) === '')
    throw new UserError(`${source}:${heading.line}: this heading names no rule. Put words in it.`);
  return {
    id: `${slugOf(source)}--${slugOf(name)}`,
    name,
    source,
    line: heading.line,
    description: lines
      .slice(heading.bodyLine - 1, heading.endLine - 1)
      .map((line) => line.trimEnd())
      .join('\n')
      .trim(),
    directory,
    ...Frontmatter.parse({ ...inherited, ...readFrontmatter(heading.frontmatter, source) }),
  };
}

/** Reads a section called "Rules". Each heading in it is a rule, and without headings its whole text is one rule. */
function rulesUnder(context: RuleContext, section: Heading, inner: readonly Heading[], fallbackName: string): Rule[] {
  if (inner.length === 0) return [ruleAt(context, section, fallbackName)].filter((rule) => rule.description !== '');
  const inherited = { ...context.inherited, ...readFrontmatter(section.frontmatter, context.outline.source) };
  return outermost(inner).map((heading) => ruleAt({ ...context, inherited }, heading));
}

export function parseRulesFile(text: string, source: string): Rule[] {
  const outline = outlineOf(text, source, (heading, before) => {
    // The first rule sets the level of all rules. It is the first heading, unless that is a "# Rules" title.
    const firstRule = isRulesHeading(before[0], 1) ? before[1] : before[0];
    return heading.depth <= (firstRule?.depth ?? Infinity);
  });
  const directory = source.slice(0, source.lastIndexOf('/') + 1);
  const context = { outline, directory, inherited: readFrontmatter(outline.frontmatter, source) };
  const [first, ...rest] = outline.headings;
  if (!first && text.trim() !== '') {
    throw new UserError(`${source}:1: the file has no rules. Start each with a heading, as in "# Name of the rule".`);
  }
  if (!first || !isRulesHeading(first, 1))
    return outermost(outline.headings).map((heading) => ruleAt(context, heading));
  const inner = rest.filter(({ depth }) => depth > 1);
  return rulesUnder(context, first, inner, first.title);
}

/** Groups the headings into sections, each a heading of level 1 or 2 followed by the deeper ones under it. */
function sectionsOf(headings: readonly Heading[]): [Heading, ...Heading[]][] {
  const sections: [Heading, ...Heading[]][] = [];
  for (const heading of headings) {
    if (heading.depth <= 2) sections.push([heading]);
    else sections.at(-1)?.push(heading);
  }
  return sections;
}

/** An ADR's rules govern the whole project. */
export function parseAdr(text: string, source: string): Rule[] {
  // An ADR with no "Rules" line is not parsed, so its size or syntax cannot fail the run.
  if (!text.includes('\0') && !/^[\s#*_`]{0,12}rules[ \t#*_`:]*$/im.test(text)) return [];
  let isInRules = false;
  const outline = outlineOf(text, source, (heading) => {
    if (heading.depth <= 2) isInRules = isRulesHeading(heading, 2);
    return isInRules && heading.depth <= 3;
  });
  const title = outline.headings.find(({ depth }) => depth === 1)?.title ?? path.posix.parse(source).name;
  const found = sectionsOf(outline.headings).filter(([section]) => isRulesHeading(section, 2));
  if (found.length === 0) return [];
  const context = { outline, directory: '', inherited: readFrontmatter(outline.frontmatter, source, true) };
  return found.flatMap(([section, ...inner]) => rulesUnder(context, section, inner, title));
}
