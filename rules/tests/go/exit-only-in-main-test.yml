id: exit-only-in-main
valid:
  - "package main\nfunc main() { os.Exit(1) }"
  - "package store\nfunc Open() error { return errClosed }"
invalid:
  - "package store\nfunc Open() { os.Exit(1) }"
  - "package store\nfunc Open() { log.Fatalf(format, err) }"
