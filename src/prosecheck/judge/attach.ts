import fs from 'node:fs';
import path from 'node:path';

/** Stores a text where the agent can read it, and gives the file's path. */
export type Attach = (name: string, text: string) => string;

/** Runs `work` with a temporary directory under `parent`, for texts that are too long to put in a prompt. */
export async function withAttachments<T>(
  parent: string,
  work: (attach: Attach, directory: string) => Promise<T>,
): Promise<T> {
  const directory = fs.realpathSync(fs.mkdtempSync(path.join(parent, 'prosecheck-')));
  const attach: Attach = (name, text) => {
    fs.writeFileSync(path.join(directory, name), text);
    return path.join(directory, name);
  };
  try {
    return await work(attach, directory);
  } finally {
    fs.rmSync(directory, { recursive: true, force: true });
  }
}
