export const DIGEST_LENGTH = 32;

/** 128 bits of SHA-256, in hex. `node:crypto` takes milliseconds to load, so that waits for the first call. */
export function digestOf(data: string | Uint8Array): string {
  return process.getBuiltinModule('node:crypto').hash('sha256', data).slice(0, DIGEST_LENGTH);
}
