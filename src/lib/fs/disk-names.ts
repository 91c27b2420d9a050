import type fs from 'node:fs';
import path from 'node:path';

import { entryAt } from './files.ts';
import { entriesOf } from './lenient.ts';

export interface DiskEntry {
  /** The path as the directories on disk spell it. */
  readonly name: string;
  readonly isDirectory: boolean;
}

interface DirectoryNames {
  readonly prefix: string;
  readonly entries: ReadonlyMap<string, fs.Dirent>;
  folded?: ReadonlyMap<string, fs.Dirent>;
}

const folded = (name: string): string => name.normalize().toLowerCase();

/**
 * Looks up paths from `root` that git gave. Under `core.ignorecase`, git keeps the old spelling of a name after only
 * its case changed.
 */
export function diskEntries(root: string): (name: string) => DiskEntry | undefined {
  const listings = new Map<string, DirectoryNames>();

  function find(name: string): DiskEntry | undefined {
    const cut = name.lastIndexOf('/') + 1;
    const [parent, base] = [name.slice(0, cut), name.slice(cut)];
    let listing = listings.get(parent);
    if (!listing) {
      const prefix = parent && `${find(parent.slice(0, -1))?.name ?? parent.slice(0, -1)}/`;
      listing = { prefix, entries: new Map(entriesOf(`${root}/${prefix}`).map((entry) => [entry.name, entry])) };
      listings.set(parent, listing);
    }
    let entry = listing.entries.get(base);
    if (!entry) {
      listing.folded ??= new Map([...listing.entries].map(([spelling, each]) => [folded(spelling), each]));
      entry = listing.folded.get(folded(base));
    }
    // A name that is not UTF-8 leads nowhere once it is decoded, and a directory may forbid a listing.
    if (entry && !name.includes('\uFFFD'))
      return { name: listing.prefix + entry.name, isDirectory: entry.isDirectory() };
    const stats = entryAt(path.join(root, name));
    return stats && { name, isDirectory: stats.isDirectory() };
  }

  return find;
}
