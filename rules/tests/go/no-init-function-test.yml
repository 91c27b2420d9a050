id: no-init-function
valid:
  - "package store\nfunc initCache() {}"
  - "package store\nfunc (s *Store) init() {}"
invalid:
  - "package store\nfunc init() {}"
