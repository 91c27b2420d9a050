id: named-exports
valid:
  - export const defaults = {};
  - export { user } from './user.ts';
  - export { default as legacy } from 'legacy';
  - export * as users from './users/index.ts';
invalid:
  - export default function user() {}
  - export { user as default };
  - export { default } from './user.ts';
  - export * from './user.ts';
  - export = user;
