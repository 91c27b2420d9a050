id: exit-only-in-main
valid:
  - fn open() -> u32 { std::process::id() }
invalid:
  - fn open() { std::process::exit(1); }
  - use std::process::exit;
