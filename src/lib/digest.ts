import fs from 'node:fs';

export const DIGEST_LENGTH = 32;

const PIECE_BYTES = 8 * 1024 * 1024;

/** Returns the hash in hex. `node:crypto` takes milliseconds to load, so it is loaded on the first call. */
export function sha256(data: string | Uint8Array): string {
  return process.getBuiltinModule('node:crypto').hash('sha256', data);
}

/** 128 bits of SHA-256, for keys and names. */
export function digestOf(data: string | Uint8Array): string {
  return sha256(data).slice(0, DIGEST_LENGTH);
}

/** Like `digestOf`, for a file of about `size` bytes. A large one is read a piece at a time. */
export function digestOfFile(file: string, size: number): string {
  if (size <= PIECE_BYTES) return digestOf(fs.readFileSync(file));
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256');
  const [descriptor, piece] = [fs.openSync(file, 'r'), Buffer.allocUnsafe(PIECE_BYTES)];
  try {
    for (let length; (length = fs.readSync(descriptor, piece)) > 0;) hash.update(piece.subarray(0, length));
  } finally {
    fs.closeSync(descriptor);
  }
  return hash.digest('hex').slice(0, DIGEST_LENGTH);
}

/** Hashes the JSON of its arguments. */
export function digestOfData(...parts: readonly unknown[]): string {
  return digestOf(JSON.stringify(parts));
}
