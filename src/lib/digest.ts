export const DIGEST_LENGTH = 32;

/** Returns the hash in hex. `node:crypto` takes milliseconds to load, so it is loaded on the first call. */
export function sha256(data: string | Uint8Array): string {
  return process.getBuiltinModule('node:crypto').hash('sha256', data);
}

/** 128 bits of SHA-256, for keys and names. */
export function digestOf(data: string | Uint8Array): string {
  return sha256(data).slice(0, DIGEST_LENGTH);
}

/** Hashes the JSON of its arguments. */
export function digestOfData(...parts: readonly unknown[]): string {
  return digestOf(JSON.stringify(parts));
}
