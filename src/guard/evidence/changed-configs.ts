import path from 'node:path';

import { Pairing } from '../../lib/pairing.ts';
import type { CheckRecord } from '../../model/evidence.ts';
import { type ConfigFamily, FAMILIES, familiesOf, sectionIn } from '../../tools/config-families.ts';
import type { Delta } from '../delta.ts';
import type { ProjectVersion } from '../project-version.ts';
import type { Setting } from '../settings/flatten.ts';
import { readSettings, settingId } from '../settings/read.ts';

/** A config whose change may have silenced a check. */
export interface ChangedConfig {
  readonly file: string;
  /** The directory whose files it governs. */
  readonly directory: string;
  /** The keys and the values that came or went. */
  readonly edits: string;
}

/** These keys describe the project, so correcting one is a fix. So is a new word in a dictionary. */
const DESCRIBES_PROJECT =
  /(^|\.)(paths|baseUrl|types|typeRoots|lib|target|module\w*|jsx\w*|references|rootDirs?|resolveJsonModule|allowImporting\w+|esModuleInterop|\w+Decorator\w*|env|globals|languageOptions|parser\w*|(target|python)([-_]version|Version)|words|dictionaries|dictionaryDefinitions|language)(\.|$)/;
const ENTRY_POINT = /^(main|module|browser|bin|exports|scripts)(\.|$)/;
const MANIFEST: ConfigFamily = { tool: 'npm', files: [], ownsName: () => true };

async function editsOf(file: string, family: ConfigFamily, { before, after }: Delta): Promise<Setting[]> {
  const read = async (version: ProjectVersion): Promise<Setting[]> =>
    version.files.has(file) ? ((await readSettings(version, family, file)) ?? []) : [];
  const { gone, added } = new Pairing(await read(before), await read(after)).by(
    (each) => `${settingId(each)} ${each.value}`,
  );
  return [...gone, ...added];
}

async function newLinesOf(file: string, { before, after }: Delta): Promise<string> {
  await Promise.all([before.load([file]), after.load([file])]);
  const old = new Set(before.text(file)?.split('\n'));
  return (after.text(file) ?? '')
    .split('\n')
    .filter((line) => !old.has(line))
    .join('\n');
}

async function changeOf(file: string, check: CheckRecord, delta: Delta): Promise<ChangedConfig[]> {
  const name = path.posix.basename(file);
  const directory = path.posix.dirname(file);
  if (name === '.gitignore' || name === '.ignore') return [{ file, directory, edits: await newLinesOf(file, delta) }];
  // A script or a custom check may run any tool.
  const isAnyTool = !FAMILIES.some(({ tool }) => tool === check.adapter);
  const families = familiesOf(file).filter(({ tool }) => isAnyTool || tool === check.adapter);
  const edits = (await Promise.all(families.map((family) => editsOf(file, family, delta)))).flat();
  const entries = check.slot === 'dead' && name === 'package.json' ? await editsOf(file, MANIFEST, delta) : [];
  const ofRules = [
    ...edits.filter(({ key }) => !DESCRIBES_PROJECT.test(key)),
    ...entries.filter(({ key }) => ENTRY_POINT.test(key)),
  ];
  // A config in a subdirectory replaces the one above it even when it is empty.
  const isNewAndEmpty =
    !delta.before.files.has(file) && edits.length === 0 && families.some((family) => !sectionIn(family, file));
  if (ofRules.length === 0 && !isNewAndEmpty) return [];
  const isForAll = families.some(({ isRuleFile }) => isRuleFile) || /(^|\/)\.\w/.test(directory);
  return [
    {
      file,
      directory: isForAll ? '.' : directory,
      edits: ofRules.map(({ key, scope, value }) => `${key} ${scope} ${value}`).join('\n'),
    },
  ];
}

/** Finds the changes to the rules, ignore lists and entry points of a check's tool. */
export async function changedConfigs(check: CheckRecord, delta: Delta): Promise<ChangedConfig[]> {
  return (await Promise.all([...delta.changed].map((file) => changeOf(file, check, delta)))).flat();
}

/** Finds the dictionary that has gained a word. */
export async function dictionaryWith(word: string, delta: Delta): Promise<string | undefined> {
  const files = [...delta.changed].filter((file) => /\.(txt|dic)$/.test(file) || familiesOf(file).length > 0);
  const texts = await Promise.all(files.map((file) => newLinesOf(file, delta)));
  return files.find((_, index) =>
    texts[index]
      ?.toLowerCase()
      .split(/[^\p{L}\p{N}']+/u)
      .includes(word.toLowerCase()),
  );
}
