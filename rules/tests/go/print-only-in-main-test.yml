id: print-only-in-main
valid:
  - "package main\nfunc main() { fmt.Println(text) }"
  - "package store\nfunc Dump(out io.Writer) { fmt.Fprintln(out, text) }"
invalid:
  - "package store\nfunc Dump() { fmt.Println(text) }"
