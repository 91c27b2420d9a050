id: print-only-in-main
valid:
  - fn dump() { writeln!(out, "text"); }
invalid:
  - fn dump() { println!("text"); }
  - fn dump() { dbg!(value); }
