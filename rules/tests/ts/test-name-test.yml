# ast-grep tries these as if they were in a file that the rule does not ignore.
id: test-name
valid:
  - export function behavesLikeStore() { it('saves', () => {}); }
  - pattern.test(text);
  - iterate(items);
invalid:
  - it('formats', () => {});
  - describe('format', () => {});
  - test.each([1, 2])('formats %d', () => {});
